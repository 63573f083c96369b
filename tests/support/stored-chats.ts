import type { Page } from "@playwright/test";
import { newMessage, textOf } from "@/chat/messages";
import { newRecord } from "@/chat/record";
import type { ChatMessage } from "@/chat/types";

/** Turns of a question, two commands, and an answer with a list, a table and code. */
export function longChat(length: number): ChatMessage[] {
  return Array.from({ length }, (_, index) => {
    if (index % 4 === 0) return newMessage("user", [{ type: "text", text: `Question ${index}` }], { briefing: [] });
    if (index % 4 === 3) {
      const text = `Answer ${index} is **this**:\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\`\`\`sh\nls\n\`\`\``;
      const usage = { prompt: 1000, cacheRead: 700, cacheWrite: 100, completion: 20 };
      return newMessage("assistant", [{ type: "text", text, state: "done" }], { usage });
    }
    const call = { toolCallId: `call${index}`, input: { command: `echo ${index}` }, output: `${index}` };
    return newMessage("assistant", [{ type: "tool-bash", state: "output-available", ...call }]);
  });
}

/** Writes chats, newest first, into the database of an extension that has already opened it. */
export async function storeChats(
  extensionPage: Page,
  phoenix: string,
  chats: { title: string; messages: ChatMessage[] }[],
): Promise<void> {
  const records = chats.map(({ title }, age) => ({
    ...newRecord(phoenix, false),
    title,
    updatedAt: Date.now() - (age + 1) * 3_600_000,
  }));
  const messages = chats.flatMap((chat, index) =>
    chat.messages.map((message, position) => ({ chatId: records[index]?.id, position, message })),
  );
  const texts = messages.map(({ message, ...key }) => ({ ...key, text: textOf(message) }));

  await extensionPage.evaluate(
    (json) =>
      new Promise((resolve, reject) => {
        const tables: Record<string, unknown[]> = JSON.parse(json);
        const opening = indexedDB.open("perch");
        opening.addEventListener("success", () => {
          const writing = opening.result.transaction(Object.keys(tables), "readwrite");
          for (const [name, rows] of Object.entries(tables)) for (const row of rows) writing.objectStore(name).put(row);
          writing.addEventListener("complete", () => resolve(opening.result.close()));
          writing.addEventListener("abort", () => reject(writing.error));
        });
      }),
    JSON.stringify({ chats: records, messages, texts }),
  );
}

/** Every row of every table of the extension's databases, as text, with bytes decoded. */
export function readAllStored(extensionPage: Page): Promise<string> {
  return extensionPage.evaluate(async () => {
    const settled = <Result>(request: IDBRequest<Result>): Promise<Result> =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const rows: unknown[] = [{ ...localStorage }];
    for (const { name = "" } of await indexedDB.databases()) {
      const database = await settled(indexedDB.open(name));
      for (const table of database.objectStoreNames) {
        rows.push(await settled(database.transaction(table).objectStore(table).getAll()));
      }
      database.close();
    }
    return JSON.stringify(rows, (_, value) => (value instanceof Uint8Array ? new TextDecoder().decode(value) : value));
  });
}
