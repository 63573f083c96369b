import { Dexie } from "dexie";
import { listingOf } from "@/chat/listing";
import { textOf } from "@/chat/messages";
import type { ChatStore } from "@/chat/store";
import type { ChatListing, ChatRecord } from "@/chat/types";
import { database } from "./database";

const { chats, messages, texts, files } = database;
const tables = [chats, messages, texts, files];

/** Chats that a search reads at a time. */
const SEARCH_BATCH = 200;

/** The rows of a chat from a position on, in a table whose key starts with both. */
function rowsFrom<Row, Key>(table: Dexie.Table<Row, Key>, chatId: string, position = 0): Dexie.Collection<Row, Key> {
  return table.where(":id").between([chatId, position], [chatId, Infinity]);
}

function newestBefore(phoenix: string, before: number, limit: number): Promise<ChatRecord[]> {
  return chats
    .where("[phoenix+updatedAt]")
    .between([phoenix, Dexie.minKey], [phoenix, before])
    .reverse()
    .limit(limit)
    .toArray();
}

export const chatStore: ChatStore = {
  load: (chatId) =>
    database.transaction("r", tables, async () => {
      const [record, messageRows, fileRows] = await Promise.all([
        chats.get(chatId),
        rowsFrom(messages, chatId).toArray(),
        rowsFrom(files, chatId).toArray(),
      ]);
      const versions = fileRows.map(({ position, path, content }) => ({ position, path, content }));
      return record && { record, messages: messageRows.map((row) => row.message), files: versions };
    }),

  commit: (commit) =>
    database.transaction("rw", tables, async () => {
      const chatId = commit.record.id;
      const writes: Promise<unknown>[] = [chats.put(commit.record)];
      if (commit.messages) {
        const { from, items } = commit.messages;
        const rows = items.map((message, offset) => ({ chatId, position: from + offset, message }));
        const end = from + items.length;
        writes.push(rowsFrom(messages, chatId, end).delete(), messages.bulkPut(rows));
        writes.push(
          rowsFrom(texts, chatId, end).delete(),
          texts.bulkPut(rows.map(({ message, ...key }) => ({ ...key, text: textOf(message) }))),
        );
      }
      if (commit.files) {
        await rowsFrom(files, chatId, commit.files.from).delete();
        writes.push(files.bulkPut(commit.files.items.map((version) => ({ ...version, chatId }))));
      }
      await Promise.all(writes);
    }),

  delete: (chatId) =>
    database.transaction("rw", tables, async () => {
      await Promise.all([
        chats.delete(chatId),
        rowsFrom(messages, chatId).delete(),
        rowsFrom(texts, chatId).delete(),
        rowsFrom(files, chatId).delete(),
      ]);
    }),

  async list({ phoenix, search, before = Infinity, limit }) {
    const found: ChatListing[] = [];
    for (let end = before; found.length < limit;) {
      const records = await newestBefore(phoenix, end, search ? SEARCH_BATCH : limit);
      const oldest = records.at(-1);
      if (!oldest) break;
      const listings = records.map(async (record) => {
        const rows = search ? await rowsFrom(texts, record.id).toArray() : [];
        return (
          listingOf(
            record,
            search,
            rows.map((row) => row.text),
          ) ?? []
        );
      });
      found.push(...(await Promise.all(listings)).flat());
      end = oldest.updatedAt;
    }
    return found.slice(0, limit);
  },

  unsettled: async () => (await chats.toArray()).filter(({ activity, unseen }) => activity !== "idle" || unseen),
};
