import { Mutex } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import type { McpCall, Shell } from "@/shell/types";
import { skillFiles } from "@/skills/skill-files";
import type { ScriptResult } from "@/tools/tool";
import type { Approvals } from "./approvals";
import type { ChatState } from "./chat-state";
import type { EngineHost, Preferences } from "./host";
import type { Ask } from "./questions";

export interface ScriptOptions {
  page: PageContext | undefined;
  preferences: Preferences;
  /** Without them, the shell is read-only. */
  approvals: Approvals | undefined;
  ask: Ask;
  signal: AbortSignal;
}

const ALLOW_ONCE = "Allow once";
const ALLOW_ALWAYS = "Always allow";

/** A chat's shell, over its workspace. The model and the Terminal tab share it. */
export class ChatShell {
  #shell: Shell | undefined;
  readonly #running = new Mutex();

  constructor(
    private readonly state: ChatState,
    private readonly host: EngineHost,
  ) {}

  warmUp(): Shell {
    this.#shell ??= this.host.openShell();
    return this.#shell;
  }

  async run(script: string, { page, preferences, approvals, ask, signal }: ScriptOptions): Promise<ScriptResult> {
    const changeIds: string[] = [];
    const withdraw = async (): Promise<void> => approvals?.withdraw(changeIds, "The script was stopped.");
    const stageChange = async (kind: string, payload: unknown): Promise<string> => {
      if (!approvals)
        throw new PerchError("invalid", "A sub-agent cannot change anything. Say in your answer what should change.");
      const { id, title } = await approvals.stage(kind, payload);
      changeIds.push(id);
      if (signal.aborted) await withdraw();
      return title;
    };

    // Each script must start from the files that the one before it left.
    await this.#running.acquire();
    try {
      signal.throwIfAborted();
      const { edits, ...output } = await this.warmUp().run({
        script,
        page,
        readOnly: !approvals,
        stageChange,
        signal,
        phoenix: this.host.phoenix(this.state.record.phoenix),
        files: new Map([...this.state.files, ...preferences.skills.flatMap(skillFiles)]),
        mcpServers: preferences.mcpServers,
        confirmMcpCall: (call) => this.#confirm(call, ask),
      });
      this.state.editFiles(edits);
      return { ...output, changeIds };
    } catch (error) {
      await withdraw();
      throw error;
    } finally {
      this.#running.release();
    }
  }

  close(): void {
    this.#shell?.close();
    this.#shell = undefined;
  }

  async #confirm({ server, tool, input }: McpCall, ask: Ask): Promise<boolean> {
    const question = `Send this to the tool "${tool}" of your MCP server "${server}"?`;
    const choices = [ALLOW_ONCE, ...(this.host.allowMcpTool ? [ALLOW_ALWAYS] : []), "Deny"];
    const answer = (await ask([{ question, detail: JSON.stringify(input, null, 2), choices }]))?.[0]?.[0];
    if (answer === ALLOW_ALWAYS) await this.host.allowMcpTool?.(server, tool);
    return answer === ALLOW_ONCE || answer === ALLOW_ALWAYS;
  }
}
