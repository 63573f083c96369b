import type { Browser } from "wxt/browser";
import type { ChatEngine } from "@/chat/engine";
import type { ChatUpdate } from "@/chat/types";
import { toProblem } from "@/lib/problem";
import { type Fetch, serveFetch } from "@/lib/remote-fetch";
import { joinServer, leaveServer } from "./home";
import { type HubForView, linkPort, type Topic, type ViewForHub } from "./protocol";

/** A long chat goes in slices, so that no one message is too big for a Port or keeps the view busy for long. */
const MESSAGES_PER_UPDATE = 50;

function* slices(update: ChatUpdate): Generator<ChatUpdate> {
  const { chatId, messages } = update;
  if (!messages) return yield update;
  let sent = 0;
  for (; sent + MESSAGES_PER_UPDATE < messages.items.length; sent += MESSAGES_PER_UPDATE) {
    yield {
      chatId,
      messages: { from: messages.from + sent, items: messages.items.slice(sent, sent + MESSAGES_PER_UPDATE) },
    };
  }
  yield { ...update, messages: { from: messages.from + sent, items: messages.items.slice(sent) } };
}

function boundMethods<Service extends object>(service: Service): Pick<Service, keyof Service> {
  const names = Object.getOwnPropertyNames(Object.getPrototypeOf(service));
  return Object.fromEntries(
    names.map((name) => [name, (Reflect.get(service, name) as () => unknown).bind(service)]),
  ) as Service;
}

/** Gives one of the extension's own pages the engine's commands, and keeps it up to date. */
export function serveView(port: Browser.runtime.Port, engine: ChatEngine, phoenixFetch: Fetch): void {
  const watches = new Map<string, Promise<(() => void) | undefined>>();
  // A call fails only when the view has closed, which ends its watches anyway.
  const tell = (update: ChatUpdate): void => {
    for (const slice of slices(update)) link.remote.chatChanged(slice).catch(() => {});
  };
  const unwatch = (chatId: string): void => {
    void watches.get(chatId)?.then((end) => end?.());
    watches.delete(chatId);
  };
  const watch = async (chatId: string): Promise<void> => {
    unwatch(chatId);
    const watching = engine.watch(chatId, tell);
    watches.set(
      chatId,
      watching.catch(() => undefined),
    );
    await watching.catch((error: unknown) => {
      if (toProblem(error).kind !== "not-found") throw error;
      tell({ chatId, deleted: true });
    });
  };

  const link = linkPort<ViewForHub>(
    port,
    "The view closed.",
    (closed): HubForView => ({
      ...boundMethods(engine),
      ...boundMethods(engine.changes),
      ...boundMethods(engine.scans),
      ...serveFetch(phoenixFetch, closed),
      watch,
      unwatch,
      joinServer: (address) => joinServer(engine, address),
      leaveServer: (copies) => leaveServer(engine, copies),
    }),
  );
  const announce = (topic: Topic) => (): void => void link.remote.topicChanged(topic).catch(() => {});
  const subscriptions = [
    engine.watchList(announce("chats")),
    engine.changes.watch(announce("changes")),
    engine.scans.watch(announce("scans")),
  ];
  link.closed.addEventListener("abort", () => {
    for (const end of subscriptions) end();
    for (const chatId of [...watches.keys()]) unwatch(chatId);
  });
}
