import { Mutex } from "es-toolkit";
import type { ScanDesk } from "@/jobs/scan/desk";
import { PerchError, type Problem, toProblem } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import type { PageContext } from "@/page/context";
import type { PhoenixConnection } from "@/phoenix/client";
import { signedOut } from "@/phoenix/errors";
import { runStaging } from "@/shell/run-staging";
import type { McpCall, Shell, ShellRequest } from "@/shell/types";
import { skillFiles } from "@/skills/skill-files";
import type { ScriptResult } from "@/tools/tool";
import type { Approvals } from "./approvals";
import type { ChatState } from "./chat-state";
import type { EngineHost, Preferences } from "./host";
import type { Ask } from "./questions";
import { scanCallsOfChat } from "./scans";

export interface ScriptOptions {
  page: PageContext | undefined;
  preferences: Preferences;
  /** Without them, the shell is read-only. */
  approvals: Approvals | undefined;
  ask: Ask;
  signal: AbortSignal;
}

const RUN = "Run";
const ALLOW_ONCE = "Allow once";
const ALLOW_ALWAYS = "Always allow";

/** A chat's shell, over its workspace. The model and the Terminal tab share it. */
export class ChatShell {
  #shell: Shell | undefined;
  #lockout: Problem | undefined;
  readonly #running = new Mutex();

  constructor(
    private readonly state: ChatState,
    private readonly host: EngineHost,
    readonly scans: ScanDesk,
  ) {}

  warmUp(): Shell {
    this.#shell ??= this.host.openShell();
    return this.#shell;
  }

  async run(script: string, { page, preferences, approvals, ask, signal }: ScriptOptions): Promise<ScriptResult> {
    // Each script must start from the files that the one before it left.
    await this.#running.acquire();
    try {
      signal.throwIfAborted();
      this.#lockout = undefined;
      const themedScans = new Set<string>();
      const request: ShellRequest = {
        script,
        page,
        readOnly: !approvals,
        signal,
        phoenix: this.#watchedPhoenix(),
        files: new Map([...this.state.files, ...preferences.skills.flatMap(skillFiles)]),
        scans: scanCallsOfChat(this.scans, this.state.record, { preferences, approvals, ask, signal }),
        showFindings: (scanId) => void themedScans.add(scanId),
        mcpServers: preferences.mcpServers,
        confirmMcpCall: (call) => this.#confirm(call, ask),
        async confirmSpending({ question, detail }) {
          const answers = await ask([{ question, detail, choices: [RUN, "Cancel"] }]);
          if (answers?.[0]?.[0] !== RUN) throw new PerchError("invalid", "the user declined the cost. Do not retry.");
        },
      };
      const { edits, ...result } = await runStaging(this.warmUp(), request, approvals);
      this.state.editFiles(edits);
      return { ...result, themedScans: [...themedScans] };
    } finally {
      this.#running.release();
    }
  }

  /** Throws, once, if Phoenix turned the last request away for a reason that only the user can mend. */
  checkAccess(): void {
    const lockout = this.#lockout;
    this.#lockout = undefined;
    if (lockout) throw new PerchError(lockout.kind, lockout.message);
  }

  close(): void {
    this.#shell?.close();
    this.#shell = undefined;
  }

  #watchedPhoenix(): PhoenixConnection {
    const { baseUrl, fetch } = this.host.phoenix(this.state.record.phoenix);
    const watched: Fetch = async (url, init) => {
      const response = await fetch(url, init).catch((error: unknown) => {
        if (toProblem(error).kind === "phoenix-needs-tab") this.#lockout = toProblem(error);
        throw error;
      });
      this.#lockout = response.status === 401 ? signedOut(baseUrl) : undefined;
      return response;
    };
    return { baseUrl, fetch: watched };
  }

  async #confirm({ server, tool, input }: McpCall, ask: Ask): Promise<boolean> {
    const question = `Send this to the tool "${tool}" of your MCP server "${server}"?`;
    const choices = [ALLOW_ONCE, ...(this.host.allowMcpTool ? [ALLOW_ALWAYS] : []), "Deny"];
    const answer = (await ask([{ question, detail: JSON.stringify(input, null, 2), choices }]))?.[0]?.[0];
    if (answer === ALLOW_ALWAYS) await this.host.allowMcpTool?.(server, tool);
    return answer === ALLOW_ONCE || answer === ALLOW_ALWAYS;
  }
}
