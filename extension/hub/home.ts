import type { ChangeStore } from "@/changes/change";
import { type ChatHome, copyChats } from "@/chat/copy-chats";
import type { ChatEngine } from "@/chat/engine";
import type { ServerAddress } from "@/chat/remote/team-server";
import type { ChatStore } from "@/chat/store";
import { changeStore } from "@/extension/change-store";
import { chatStore } from "@/extension/chat-store";
import { database } from "@/extension/database";
import { readSettings, saveSettings } from "@/extension/settings";

const browserHome: ChatHome = {
  chats: chatStore,
  changes: changeStore,
  allChatIds: () => database.chats.toCollection().primaryKeys(),
  allChanges: () => database.changes.toArray(),
};

/** Loaded only by those who use a server. */
const remote = (): Promise<typeof import("@/chat/remote/home")> => import("@/chat/remote/home");

let current = browserHome;

/** While chats move, calls wait here, so that none writes to the home that is being left. */
let home: Promise<ChatHome> = readSettings().then(async ({ server }) => {
  if (server) current = (await remote()).serverHome(server);
  return current;
});

/** Resolves once `homeChats.sharing` is right. */
export const whenHomeKnown: Promise<unknown> = home;

/** The chats in this browser or, if settings name one, on the team server. */
export const homeChats: ChatStore = {
  get sharing() {
    return current.chats.sharing;
  },
  load: async (chatId) => (await home).chats.load(chatId),
  commit: async (commit) => (await home).chats.commit(commit),
  delete: async (chatId, version) => (await home).chats.delete(chatId, version),
  list: async (query) => (await home).chats.list(query),
  unsettled: async () => (await home).chats.unsettled(),
};

export const homeChanges: ChangeStore = {
  load: async (id) => (await home).changes.load(id),
  save: async (change, body) => (await home).changes.save(change, body),
  list: async (query) => (await home).changes.list(query),
  delete: async (ids) => (await home).changes.delete(ids),
};

/** The setting is saved last, so a move that fails or is cut off leaves everything where it was. */
async function moveTo(engine: ChatEngine, next: ChatHome, copies: boolean, save: () => Promise<void>): Promise<void> {
  await engine.switchStore(async () => {
    const moved = home.then(async (from) => {
      if (copies) await copyChats(from, next);
      await save();
      current = next;
    });
    home = moved.catch(() => {}).then(() => current);
    await moved;
  });
}

/** Coming from a server, as with a new key, nothing is copied: that could hand one user's chats to another. */
export async function joinServer(engine: ChatEngine, address: ServerAddress): Promise<void> {
  const next = (await remote()).serverHome(address);
  const { providers, defaultModel } = await next.info();
  const { server, model } = await readSettings();
  const offered = model && providers.includes(model.provider) ? model : defaultModel;
  await moveTo(engine, next, !server, () => saveSettings({ server: { ...address, providers }, model: offered }));
}

export function leaveServer(engine: ChatEngine, copies: boolean): Promise<void> {
  return moveTo(engine, browserHome, copies, () => saveSettings({ server: undefined }));
}
