import { Mutex } from "es-toolkit";
import type { PageContext } from "@/page/context";
import type { McpCall, Shell, ShellOutput } from "@/shell/types";
import { type Skill, skillDirectory } from "@/skills/skill";
import type { ChatState } from "./chat-state";
import type { EngineHost, Preferences } from "./host";
import type { Ask } from "./questions";

export interface ScriptOptions {
  page: PageContext | undefined;
  preferences: Preferences;
  readOnly: boolean;
  ask: Ask;
  signal: AbortSignal;
}

const ALLOW_ONCE = "Allow once";
const ALLOW_ALWAYS = "Always allow";

// The shell tells changed files by identity, so a skill's are encoded once.
const encodedSkills = new WeakMap<Skill, [string, Uint8Array][]>();

function filesOf(skill: Skill): [string, Uint8Array][] {
  const files =
    encodedSkills.get(skill) ??
    Object.entries(skill.files).map(([path, text]): [string, Uint8Array] => [
      `${skillDirectory(skill)}/${path}`,
      new TextEncoder().encode(text),
    ]);
  encodedSkills.set(skill, files);
  return files;
}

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

  async run(script: string, { page, preferences, readOnly, ask, signal }: ScriptOptions): Promise<ShellOutput> {
    // Each script must start from the files that the one before it left.
    await this.#running.acquire();
    try {
      signal.throwIfAborted();
      const { edits, ...output } = await this.warmUp().run({
        script,
        page,
        readOnly,
        signal,
        phoenix: this.host.phoenix(this.state.record.phoenix),
        files: new Map([...this.state.files, ...preferences.skills.flatMap(filesOf)]),
        mcpServers: preferences.mcpServers,
        confirmMcpCall: (call) => this.#confirm(call, ask),
      });
      this.state.editFiles(edits);
      return output;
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
