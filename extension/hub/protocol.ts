import type { Browser } from "wxt/browser";
import type { Credentials, ProviderId } from "@/agent/models";
import type { ChangeCommands } from "@/changes/change";
import type { ChatCommands } from "@/chat/commands";
import type { ServerAddress } from "@/chat/remote/team-server";
import type { ChatUpdate } from "@/chat/types";
import { defineService } from "@/extension/messages";
import type { Settings } from "@/extension/settings";
import type { ScanCommands } from "@/jobs/scan/types";
import { PerchError } from "@/lib/problem";
import type { Fetch, FetchService } from "@/lib/remote-fetch";
import { connectRpc, type Remote } from "@/lib/rpc";

// The offscreen document is the hub, and alone listens for Ports: with a second listener, a Port would stay
// open after the hub had gone. When the hub needs the background worker or a tab, it asks them to call it.
export const VIEW_PORT = "view";
export const BACKGROUND_PORT = "background";
/** Followed by the base URL of the tab's Phoenix. */
export const TAB_PORT_PREFIX = "tab:";

/** The hub's `FetchService` reaches Phoenix, and this header says which one. */
export const PHOENIX_HEADER = "x-perch-phoenix";

export interface HubForView extends ChatCommands, ChangeCommands, ScanCommands, FetchService {
  watch(chatId: string): Promise<void>;
  unwatch(chatId: string): void;
  /** Checks the server and the key, copies this browser's chats there, and uses it from then on. */
  joinServer(address: ServerAddress): Promise<void>;
  /** With `copies`, first copies the user's chats from the server to this browser. */
  leaveServer(copies: boolean): Promise<void>;
}

/** Records that a view reads anew when it hears that one of them has changed. */
export type Topic = "chats" | "changes" | "scans";

export interface ViewForHub {
  chatChanged(update: ChatUpdate): void;
  topicChanged(topic: Topic): void;
}

/** Its `FetchService` reaches the backend. */
export type BackgroundForHub = FetchService;

/** Its `FetchService` reaches the tab's own Phoenix. */
export type TabForHub = FetchService;

export interface BackgroundFunctions {
  startHub(): Promise<void>;
  callHub(): void;
  /** Has a live tab of this Phoenix call the hub. False if there is none. */
  inviteTab(baseUrl: string): Promise<boolean>;
  drivePage(tabId: number, baseUrl: string, name: string, input?: unknown): Promise<unknown>;
  refreshPages(baseUrl: string): Promise<void>;
  showUnseen(count: number): Promise<void>;
  saveSettings(change: Partial<Settings>): Promise<void>;
  saveCredentials(provider: ProviderId, credentials: Credentials): Promise<void>;
  deleteAllData(): Promise<void>;
}

export const backgroundService = defineService<BackgroundFunctions>("background worker");
export const tabLinkService = defineService<{ callHub(baseUrl: string): boolean }>("tab link");

export interface PortLink<Functions> {
  remote: Remote<Functions>;
  closed: AbortSignal;
  close(): void;
}

/** RPC over a Port. When it closes, calls reject as `disconnected`, with `lostMessage`. */
export function linkPort<Functions extends object>(
  port: Browser.runtime.Port,
  lostMessage: string,
  createLocal: (closed: AbortSignal) => object,
): PortLink<Functions> {
  const closing = new AbortController();
  const channel = {
    post: (message: unknown) => port.postMessage(message),
    listen: (receive: (message: unknown) => void) => port.onMessage.addListener(receive),
  };
  const connection = connectRpc<Functions>(channel, createLocal(closing.signal));
  const close = (): void => {
    connection.close(new PerchError("disconnected", lostMessage));
    closing.abort();
    port.disconnect();
  };
  port.onDisconnect.addListener(close);
  return { remote: connection.remote, closed: closing.signal, close };
}

/** Addresses a `fetch` that goes through the hub to one Phoenix. */
export function toPhoenix(hubFetch: Fetch, baseUrl: string): Fetch {
  return (url, init) => hubFetch(url, { ...init, headers: [...new Headers(init?.headers), [PHOENIX_HEADER, baseUrl]] });
}
