import "fake-indexeddb/auto";
import { expect, vi } from "vitest";
import { INTERRUPTED } from "@/chat/messages";
import { chatStore } from "@/extension/chat-store";
import { database } from "@/extension/database";
import { phoenixUrl } from "@/tests/support/phoenix";
import { callBash, callTool, Gate } from "@/tests/support/scripted-model";
import { TestChat, test } from "./test-chat";

const patiently = { timeout: 30_000, interval: 10 };
const csv = { name: "../my data.csv", mediaType: "text/csv", base64: btoa("a,b\n1,2\n") };
const storedRows = async () =>
  (await Promise.all(database.tables.map((table) => table.count()))).reduce((a, b) => a + b);

/** Runs `work` on an engine whose store then falls silent, as when the browser is killed. */
async function untilCrash(
  start: (store: typeof chatStore) => Promise<TestChat>,
  work: (chat: TestChat) => Promise<unknown>,
) {
  let alive = true;
  const chat = await start({ ...chatStore, commit: async (change) => (alive ? chatStore.commit(change) : undefined) });
  await work(chat);
  await vi.waitUntil(
    async () =>
      (await chatStore.load(chat.id))!.record.activity === chat.record.activity &&
      (await chatStore.load(chat.id))!.messages.length === 2,
    patiently,
  );
  alive = false;
  return chat.id;
}

test("the workspace follows a branch and a rewind, also in the store", async ({ chat, model, startEngine }) => {
  model.queue(callBash("echo 1 > f"), "One.", callBash("echo 2 > f; echo new > g"), "Two.");
  await chat.say("first");
  await chat.say("second", { attachments: [csv] });

  const branch = await TestChat.open(chat.engine, await chat.engine.branch(chat.id, chat.messages[2]!.id));
  expect([branch.texts, await branch.sh("cat f; ls")]).toEqual([["first", "One."], "1\nf\n"]);
  expect(await chat.sh("cat f")).toBe("2\n");

  await chat.engine.rewind(chat.id, chat.messages[3]!.id);
  const reopened = await TestChat.open(startEngine(), chat.id);
  expect([reopened.texts, reopened.record.draft]).toEqual([["first", "One."], "second"]);
  expect(await reopened.sh("cat f; find . -type f | sort")).toBe("1\n./attachments/_my_data.csv\n./f\n");
});

test("after a crash a running call is interrupted, not run again", async ({ model, startEngine }) => {
  model.queue(callBash("sleep 30"), "Going on.");
  const id = await untilCrash(
    (store) => TestChat.open(startEngine({}, { store })),
    (chat) => chat.send("Wait"),
  );

  const engine = startEngine();
  const unseen = vi.fn();
  engine.watchList(unseen);
  await engine.recover();
  expect(unseen).toHaveBeenLastCalledWith(1);
  const chat = await TestChat.open(engine, id);
  expect(unseen).toHaveBeenLastCalledWith(0);
  expect([chat.record.problem?.kind, chat.calls[0]!.errorText]).toEqual(["interrupted", INTERRUPTED]);
  expect(await chat.retry()).toEqual({ answer: "Going on." });
});

test("after a crash half a reply does not pass for the answer", async ({ model, startEngine }) => {
  model.queue({ text: "The first half of it, and then the second half of it.", holdMidway: new Gate() }, "Whole.");
  const before = await TestChat.open(startEngine());
  await before.send("Explain");
  await vi.waitUntil(() => before.texts[1]?.includes("first half"), patiently);
  await before.engine.configure(before.id, { draft: "Typed, and so stored, in mid-reply" });

  const engine = startEngine();
  await engine.recover();
  const chat = await TestChat.open(engine, before.id);
  expect([chat.record.problem?.kind, chat.texts]).toEqual(["interrupted", ["Explain"]]);
  expect(await chat.retry()).toEqual({ answer: "Whole." });
});

test("after a crash a question is still waiting", async ({ model, startEngine }) => {
  model.queue(
    callTool("ask_user", { questions: [{ question: "Which?", choices: ["A", "B"] }] }),
    ({ lastText }) => lastText,
  );
  const id = await untilCrash(
    (store) => TestChat.open(startEngine({}, { store })),
    (chat) => chat.send("Ask me").then(() => chat.question()),
  );

  const chat = await TestChat.open(startEngine(), id);
  await chat.answer("B");
  expect(await chat.settle()).toEqual({ answer: "Which?\n→ B" });
});

test("a temporary chat leaves nothing in the store, and asks for no title", async ({ chat, model }) => {
  await chat.engine.configure(chat.id, { draft: "typed before choosing" });
  await chat.engine.configure(chat.id, { temporary: true });
  model.queue(callBash("echo secret > f"), "Done.");
  await chat.say("Hush", { attachments: [csv] });
  await chat.engine.branch(chat.id, chat.messages.at(-1)!.id);

  expect([await storedRows(), model.titleRequests.length]).toEqual([0, 0]);
  expect(await chat.engine.listChats({ phoenix: phoenixUrl, limit: 5, search: "hush" })).toHaveLength(2);
  await expect(chat.engine.configure(chat.id, { temporary: false })).rejects.toThrow(/before its first message/);
});

test("lists, pages, searches and deletes the chats of one Phoenix", async ({ chat, model }) => {
  const { engine } = chat;
  model.queue("The Zürich refund failed.");
  await chat.say("Why?");
  await vi.waitUntil(() => chat.record.title === "Scripted title", patiently);
  for (const draft of ["a", "b", "c"]) await engine.configure(await engine.createChat(phoenixUrl), { draft });
  await engine.configure(await engine.createChat(`${phoenixUrl}/other`), { draft: "zürich" });

  const first = await engine.listChats({ phoenix: phoenixUrl, limit: 2 });
  const second = await engine.listChats({ phoenix: phoenixUrl, limit: 9, before: first[1]!.updatedAt });
  expect([...first, ...second].map(({ title }) => title)).toEqual(["c", "b", "a", "Scripted title"]);
  expect(await engine.listChats({ phoenix: phoenixUrl, limit: 9, search: "ZÜRICH" })).toMatchObject([
    { id: chat.id, excerpt: "The Zürich refund failed." },
  ]);

  await engine.deleteChat(chat.id);
  expect(await storedRows()).toBe(4);
  expect(await engine.currentChat(phoenixUrl)).not.toBe(chat.id);
});

test("an export imports whole, and a damaged one is refused with the cause", async ({ chat, model }) => {
  const { engine } = chat;
  model.queue(callBash("echo '```' > f; cat f"), "See [it](/redirects/spans/ab) ![x](https://example.com/x.png)");
  await chat.say("Go", { attachments: [csv] });
  const json = await engine.exportChat(chat.id, "json");

  const copy = await TestChat.open(engine, await engine.importChat(phoenixUrl, json));
  expect([copy.messages, copy.files]).toEqual([chat.messages, chat.files]);
  const markdown = await engine.exportChat(chat.id, "markdown");
  expect(markdown).toContain("````\n```\n````");
  expect(markdown).toContain(`[it](${phoenixUrl}/redirects/spans/ab) !\\[x]`);

  const refused = (text: string) => expect(engine.importChat(phoenixUrl, text)).rejects;
  await refused(json.slice(0, -9)).toThrow(/not a chat that Perch exported.*JSON/);
  await refused(json.replace('"version":1', '"version":2')).toThrow(/later Perch/);
  await refused(json.replaceAll("workspace/f", "workspace/../f")).toThrow(/outside the workspace/);
});
