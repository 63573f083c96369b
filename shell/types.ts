import type { ScanCalls } from "@/jobs/scan/types";
import type { PageContext } from "@/page/context";
import type { PhoenixConnection } from "@/phoenix/client";

export const WORKSPACE_DIRECTORY = "/home/user/workspace";
export const SKILLS_DIRECTORY = "/skills";

/** Contents by absolute path. A changed file is a new array, so identity tells what changed. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** New contents by absolute path; `null` for a deleted file. */
export type FileEdits = ReadonlyMap<string, Uint8Array | null>;

/** What the `mcp` command calls Phoenix's own MCP server. */
export const PHOENIX_SERVER = "phoenix";

export interface McpServer {
  name: string;
  url: string;
  /** Sent as a bearer token. It stays outside the shell's Worker. */
  token?: string;
  /** Tools that the user lets run without asking. */
  allowedTools: string[];
}

export interface McpCall {
  server: string;
  tool: string;
  input: unknown;
}

/** Model calls that a command is about to make on Phoenix's keys. */
export interface Spending {
  question: string;
  /** What they cost, and what they send. */
  detail: string;
  /** The script said `--yes`, which counts only where the user wrote it. */
  hasYesFlag: boolean;
}

export interface ShellRequest {
  script: string;
  phoenix: PhoenixConnection;
  page?: PageContext;
  /** The workspace, and skills' files under `/skills`, as they stand before this script. */
  files: Files;
  /** The script's standard input, asked for only if the script may read it. */
  readStdin?(): Promise<Uint8Array>;
  /** For sub-agents: nothing that could write outside the shell is offered. */
  readOnly?: boolean;
  mcpServers: readonly McpServer[];
  /** Asks the user whether a tool that is not in `allowedTools` may run. */
  confirmMcpCall(call: McpCall): Promise<boolean>;
  /** Rejects unless the user accepts. */
  confirmSpending?(spending: Spending): Promise<void>;
  /** Previews a change and holds it for the user. Resolves with its title. */
  stageChange?(kind: string, payload: unknown): Promise<string>;
  scans: ScanCalls;
  /** Hears of each scan whose themes the script has printed. */
  showFindings?(scanId: string): void;
  /** Aborting ends the Worker, and rejects `run` with the signal's reason. */
  signal: AbortSignal;
}

export interface ShellOutput {
  stdout: string;
  stderr: string;
  exitCode: number;
}

export interface ShellResult extends ShellOutput {
  /** What the script did to the workspace. */
  edits: FileEdits;
}

/** A shell in a Worker of its own. Scripts given to one shell run one after another. */
export interface Shell {
  run(request: ShellRequest): Promise<ShellResult>;
  close(): void;
}
