import { appendFile, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { listingOf } from "@/chat/listing";
import { textOf } from "@/chat/messages";
import type { ChatCommit, ChatStore, FileVersion, StoredChat } from "@/chat/store";
import type { ChatListing, ChatRecord } from "@/chat/types";
import { lockChat, unlockChat } from "./chat-lock";
import {
  checkFormat,
  explain,
  FORMAT_VERSION,
  listFolders,
  PRIVATE_FILE,
  parse,
  readJson,
  unlessMissing,
  writeJson,
} from "./state-folder";

/** What a list needs, so that it reads no log. */
interface Cover {
  version: number;
  record: ChatRecord;
}

/** A commit, with its files in base64. */
type LogLine = Omit<ChatCommit, "files"> & {
  files?: { from: number; items: (Omit<FileVersion, "content"> & { content: string | null })[] };
};

export interface DiskChatStore extends ChatStore {
  /** Lets another terminal open a chat that this store has loaded or written. */
  release(chatId: string): Promise<void>;
}

function toLine({ record, messages, files }: ChatCommit): LogLine {
  const items = files?.items.map(({ content, ...file }) => ({
    ...file,
    content: content && Buffer.from(content).toString("base64"),
  }));
  return { record, messages, files: files && items && { from: files.from, items } };
}

function apply(chat: StoredChat, { record, messages, files }: LogLine): void {
  chat.record = record;
  if (messages) {
    chat.messages.length = Math.min(chat.messages.length, messages.from);
    for (const message of messages.items) chat.messages.push(message);
  }
  if (!files) return;
  const versions = files.items.map(({ content, ...file }) => ({
    ...file,
    content: content === null ? null : new Uint8Array(Buffer.from(content, "base64")),
  }));
  chat.files = chat.files.filter(({ position }) => position < files.from).concat(versions);
}

/** Line by line, since a whole log can be longer than a string may be. */
function replay(record: ChatRecord, log: Buffer = Buffer.alloc(0)): StoredChat {
  const chat: StoredChat = { record, messages: [], files: [] };
  for (let start = 0; start < log.length;) {
    const lineBreak = log.indexOf("\n", start);
    const end = lineBreak < 0 ? log.length : lineBreak;
    const line = parse<LogLine>(log.toString("utf8", start, end));
    if (line) apply(chat, line);
    start = end + 1;
  }
  return chat;
}

/** A folder for each chat, with a log that every commit adds one line to. One process at a time has a chat open. */
export function diskChatStore(directory: string): DiskChatStore {
  const inChat = (chatId: string, file = ""): string => join(directory, "chats", chatId, file);
  const readCover = (chatId: string): Promise<Cover | undefined> => readJson(inChat(chatId, "chat.json"));
  const readChat = async (record: ChatRecord): Promise<StoredChat> =>
    replay(record, await readFile(inChat(record.id, "log.jsonl")).catch(unlessMissing));
  const held = new Set<string>();

  async function hold(chatId: string): Promise<void> {
    if (!held.has(chatId)) await lockChat(inChat(chatId));
    held.add(chatId);
  }

  async function records(): Promise<ChatRecord[]> {
    const found: ChatRecord[] = [];
    for (const chatId of await listFolders(inChat(""))) {
      const cover = await readCover(chatId);
      if (cover?.version === FORMAT_VERSION) found.push(cover.record);
    }
    return found.sort((a, b) => b.updatedAt - a.updatedAt);
  }

  return {
    async load(chatId) {
      const cover = await readCover(chatId);
      if (!cover) return undefined;
      checkFormat(cover, "chat");
      await hold(chatId);
      return readChat(cover.record);
    },
    async commit(commit) {
      const { record } = commit;
      await hold(record.id);
      await writeJson(inChat(record.id, "chat.json"), { version: FORMAT_VERSION, record } satisfies Cover);
      // The line break comes first, to end a line that was cut off.
      const line = `\n${JSON.stringify(toLine(commit))}`;
      await appendFile(inChat(record.id, "log.jsonl"), line, PRIVATE_FILE).catch(explain);
    },
    async delete(chatId) {
      await hold(chatId);
      await rm(inChat(chatId), { recursive: true, force: true });
      held.delete(chatId);
    },
    async list({ phoenix, search, before = Infinity, limit }) {
      const found: ChatListing[] = [];
      for (const record of await records()) {
        if (found.length >= limit) break;
        if (record.phoenix !== phoenix || record.updatedAt >= before) continue;
        const listing = listingOf(record, search, search ? (await readChat(record)).messages.map(textOf) : []);
        if (listing) found.push(listing);
      }
      return found;
    },
    unsettled: async () => (await records()).filter(({ activity, unseen }) => activity !== "idle" || unseen),
    async release(chatId) {
      if (held.delete(chatId)) await unlockChat(inChat(chatId));
    },
  };
}
