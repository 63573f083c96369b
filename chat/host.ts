import type { ModelChoice } from "@/agent/models";
import type { ChangeStore } from "@/changes/change";
import type { ProjectNotes, TabCall } from "@/changes/kind";
import type { ScanStore } from "@/jobs/scan/types";
import type { Fetch } from "@/lib/remote-fetch";
import type { Rules } from "@/lib/rules";
import type { PhoenixConnection } from "@/phoenix/client";
import type { McpServer, Shell } from "@/shell/types";
import type { Skill } from "@/skills/skill";
import type { ChatStore } from "./store";
import type { TracingPreferences } from "./tracing/preferences";

export interface Preferences {
  model?: ModelChoice;
  /** Left out, a scan uses its chat's model. */
  scanModel?: ModelChoice;
  temporaryByDefault: boolean;
  maxTurnTokens: number;
  /** Names of the tools that the user has switched off. */
  toolsOff: string[];
  skills: readonly Skill[];
  mcpServers: readonly McpServer[];
  /** Left out, no turn is traced. */
  tracing?: TracingPreferences;
}

/** What the engine needs of the place where it runs: the extension's hub, or a terminal. */
export interface EngineHost {
  /** Without one, every chat is temporary. */
  store?: ChatStore;
  changeStore?: ChangeStore;
  scanStore?: ScanStore;
  /** Posts to the backend, whatever the URL. */
  backend: Fetch;
  /** Called when a request is likely to follow. */
  warmUpBackend?(): void;
  phoenix(baseUrl: string): PhoenixConnection;
  openShell(): Shell;
  preferences(): Promise<Preferences>;
  /** What the admin allows. `governHost` adds it. */
  rules?(): Promise<Rules>;
  projectNotes?(phoenix: string): ProjectNotes;
  /** Reaches the page in one tab, for as long as that tab shows this Phoenix. */
  tab?(phoenix: string, tabId: number): TabCall;
  /** The keys and tokens that the host holds, to keep them out of traces. */
  secrets?(): Promise<(string | undefined)[]>;
  /** Lets a tool of the user's MCP server run without asking from now on. */
  allowMcpTool?(server: string, tool: string): Promise<void>;
}
