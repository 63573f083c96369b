import { browser } from "wxt/browser";
import type { ChangeCommands } from "@/changes/change";
import type { ChatCommands } from "@/chat/commands";
import type { ChatUpdate } from "@/chat/types";
import { proxyCalls } from "@/extension/messages";
import type { ScanCommands } from "@/jobs/scan/types";
import { remoteFetch } from "@/lib/remote-fetch";
import type { Remote } from "@/lib/rpc";
import { PhoenixClient, type PhoenixConnection } from "@/phoenix/client";
import {
  backgroundService,
  type HubForView,
  linkPort,
  type Topic,
  toPhoenix,
  VIEW_PORT,
  type ViewForHub,
} from "./protocol";

const RECONNECT_DELAY_MS = 250;

const chatWatchers = new Set<{ chatId: string; listener(update: ChatUpdate): void }>();
const topicWatchers = new Set<{ topic: Topic; listener(): void }>();
let connection: Promise<Remote<HubForView>> | undefined;

const view: ViewForHub = {
  chatChanged(update) {
    for (const watcher of chatWatchers) if (watcher.chatId === update.chatId) watcher.listener(update);
  },
  topicChanged(topic) {
    for (const watcher of topicWatchers) if (watcher.topic === topic) watcher.listener();
  },
};

async function connect(): Promise<Remote<HubForView>> {
  await backgroundService.client().startHub();
  const port = browser.runtime.connect({ name: VIEW_PORT });
  const link = linkPort<HubForView>(port, "Perch restarted. Try that again.", () => view);
  link.closed.addEventListener("abort", reconnect);
  return link.remote;
}

function reconnect(): void {
  connection = undefined;
  setTimeout(() => {
    for (const { chatId } of chatWatchers) watch(chatId);
    for (const { listener } of topicWatchers) listener();
  }, RECONNECT_DELAY_MS);
}

const hub = proxyCalls<HubForView>(async (method, args) => {
  connection ??= connect().catch((error: unknown) => {
    reconnect();
    throw error;
  });
  return Reflect.apply(Reflect.get(await connection, method), undefined, args);
});

/** A watch that fails with the connection is made again by `reconnect`. */
function watch(chatId: string): void {
  hub.watch(chatId).catch(() => {});
}

/** The chat engine, for the extension's own pages. It is started on first use. */
export const engine: Remote<
  ChatCommands & ChangeCommands & ScanCommands & Pick<HubForView, "joinServer" | "leaveServer">
> = hub;

/** A long chat's first messages come in several updates; the one with `record` completes them. */
export function watchChat(chatId: string, listener: (update: ChatUpdate) => void): () => void {
  const watcher = { chatId, listener };
  chatWatchers.add(watcher);
  watch(chatId);
  return () => {
    chatWatchers.delete(watcher);
    if (![...chatWatchers].some((other) => other.chatId === chatId)) hub.unwatch(chatId).catch(() => {});
  };
}

export function watchTopic(topic: Topic, listener: () => void): () => void {
  const watcher = { topic, listener };
  topicWatchers.add(watcher);
  return () => topicWatchers.delete(watcher);
}

export function phoenixConnectionFor(baseUrl: string): PhoenixConnection {
  return { baseUrl, fetch: toPhoenix(remoteFetch(hub), baseUrl) };
}

export function phoenixClientFor(baseUrl: string, signal?: AbortSignal): PhoenixClient {
  return new PhoenixClient(phoenixConnectionFor(baseUrl), signal);
}
