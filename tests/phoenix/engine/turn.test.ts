import { textOf } from "@/chat/messages";
import "fake-indexeddb/auto";
import { expect, onTestFinished, vi } from "vitest";
import { INTERRUPTED } from "@/chat/messages";
import { chatStore } from "@/extension/chat-store";
import { createDataset, uniqueName } from "@/tests/support/phoenix";
import { callBash, callTool, Gate } from "@/tests/support/scripted-model";
import { TestChat, test } from "./test-chat";

const patiently = { timeout: 30_000, interval: 10 };

test("runs a step's calls in order, and stores each step while the model thinks", async ({ chat, model }) => {
  const commands = ["echo one > a.txt", "cat a.txt; exit 3"];
  model.queue({ toolCalls: commands.map((command) => ({ name: "bash", input: { command } })) }, async () => {
    await vi.waitUntil(async () => (await chatStore.load(chat.id))!.files.length > 0, patiently);
    const stored = await chatStore.load(chat.id);
    return `stored ${stored!.messages.length} messages and ${stored!.files.length} file`;
  });

  expect(await chat.say("Go")).toEqual({ answer: "stored 2 messages and 1 file" });
  expect(chat.calls.map((call) => [call.output, call.toolMetadata])).toEqual([
    ["(no output)", { runs: "client" }],
    ["one\nexit code 3", { runs: "client" }],
  ]);
});

test("caps a 2 MB result, says where the whole is, and can read on", async ({ chat, model }) => {
  const texts = ["one", "two", "x".repeat(2_000_000), "four", "the end"];
  const { id } = await createDataset(
    uniqueName("dataset"),
    texts.map((text, at) => ({ input: { at, text } })),
  );
  const query = `{ node(id: "${id}") { ... on Dataset { examples { edges { node { revision { input } } } } } } }`;
  model.queue(
    callBash(`phoenix-gql '${query}' | jq -r '[.node.examples.edges[].node.revision.input] | sort_by(.at)[].text'`),
    ({ lastText }) => callBash(`tail -n 1 ${/is in (\S+):/.exec(lastText)![1]}`),
    ({ lastText }) => lastText,
  );

  expect((await chat.say("Read it")).answer).toBe("the end");
  expect(model.requests[1]!.lastText).toMatch(/Cut in line 3, after \d+ of 2000022 characters/);
  expect(model.requests[1]!.raw.length).toBeLessThan(60_000);
});

test("Stop during a sleep leaves an interrupted call that the next request answers", async ({ chat, model }) => {
  model.queue(callBash("sleep 30"), "Going on.");
  await chat.send("Wait");
  await vi.waitUntil(() => chat.calls[0]?.state === "input-available", patiently);
  await chat.engine.stop(chat.id);

  expect(chat.record).toMatchObject({ activity: "idle", problem: undefined });
  expect((await chat.say("continue")).answer).toBe("Going on.");
  expect(model.requests[1]!.messages.find(({ role }) => role === "tool")?.content).toBe(INTERRUPTED);
});

test("a cut stream keeps the finished steps, and Retry repeats none of them", async ({ chat, model }) => {
  const text = "A long answer that is cut somewhere in the middle, well before its end.";
  model.queue(callBash("echo run >> log"), { text, cut: "drop" }, "Whole.");

  expect((await chat.say("Go")).problem?.kind).toBe("stream-cut");
  expect(chat.messages.at(-1)!.metadata!.incomplete).toBe(true);
  expect(await chat.retry()).toEqual({ answer: "Whole." });
  expect(chat.texts).toEqual(["Go", "Whole."]);
  expect(await chat.sh("cat log")).toBe("run\n");
});

test("waits through 45 seconds of silence, and ends one of over ten minutes with a Retry that works", async ({
  chat,
  model,
}) => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const [slow, never] = [new Gate(), new Gate()];
  model.queue({ text: "Worth the wait.", hold: slow }, { text: "Too late.", hold: never }, "At once.");

  await chat.send("Think hard");
  await slow.reached;
  await vi.advanceTimersByTimeAsync(45_000);
  slow.release();
  expect(await chat.settle()).toEqual({ answer: "Worth the wait." });

  await chat.send("Think harder");
  await never.reached;
  await vi.advanceTimersByTimeAsync(11 * 60_000);
  expect((await chat.settle()).problem?.message).toMatch(/sent nothing for 10 minutes.*Retry/);
  expect(await chat.retry()).toEqual({ answer: "At once." });
});

test("an empty reply is a problem, not an answer", async ({ chat, model }) => {
  model.queue("");
  expect((await chat.say("Hello")).problem?.message).toMatch(/empty reply/);
  expect(chat.messages).toHaveLength(1);
});

test("queues messages typed during a turn, while another chat runs", async ({ chat, model }) => {
  const hold = new Gate();
  model.queue({ text: "first", hold });
  model.always(({ lastText }) => `re ${lastText.split("\n").at(-1)}`);
  await chat.send("one");
  await hold.reached;
  for (const text of ["two", "dropped", "three"]) await chat.send(text);
  await chat.engine.unqueue(chat.id, chat.record.queue[1]!.id);

  expect((await (await TestChat.open(chat.engine)).say("elsewhere")).answer).toBe("re elsewhere");
  hold.release();
  await chat.settle();
  expect(chat.texts).toEqual(["one", "first", "two", "re two", "three", "re three"]);
});

test("notices a loop of two steps, and stops or goes on as the user says", async ({ chat, model }) => {
  model.always(() => callBash(`echo ${model.requests.length % 2}`));
  await chat.send("Go");
  expect((await chat.question()).items[0]!.question).toMatch(/repeated the same steps/);
  expect(model.requests).toHaveLength(6);

  await chat.answer("Go on");
  await model.request(6);
  await chat.answer("Stop");
  expect((await chat.settle()).problem?.kind).toBe("interrupted");
  expect(model.requests).toHaveLength(12);
});

test("asks whether to go on past the budget", async ({ startEngine, model }) => {
  const chat = await TestChat.open(startEngine({ maxTurnTokens: 2_500 }));
  const usage = { input: 900, output: 100 };
  model.queue(...[1, 2, 3].map((step) => ({ ...callBash(`echo ${step}`), usage })), "Done.");
  await chat.send("Go");

  expect((await chat.question()).items[0]!.question).toBe("This turn has used 3,000 tokens. Go on?");
  await chat.answer("Go on");
  expect(await chat.settle()).toEqual({ answer: "Done." });
});

test("sub-agents work side by side with a fresh context, and Stop ends them", async ({ chat, model, startEngine }) => {
  const hold = new Gate();
  const hanging = () => model.requests.filter(({ lastText }) => lastText.endsWith("hang"));
  const delegate = (...tasks: string[]) =>
    callTool("delegate", { tasks: tasks.map((task) => ({ title: task, task })) });
  model.queue(delegate("count", "read"));
  model.always(({ toolNames, lastText, messages }) => {
    if (toolNames.includes("delegate")) return lastText.endsWith("Again") ? delegate("hang", "also hang") : lastText;
    if (lastText.endsWith("hang")) return { text: "never", hold };
    return messages.length === 1 ? callBash("cat shared.txt; echo x > mine.txt") : `saw ${lastText}`;
  });
  await chat.sh("echo 42 > shared.txt");

  expect((await chat.say("A secret plan")).answer).toBe("## count\nsaw 42\n\n## read\nsaw 42");
  expect(model.requests.filter(({ text }) => text.includes("secret"))).toHaveLength(2);
  expect(await chat.sh("ls")).toBe("shared.txt\n");

  await chat.send("Again");
  await vi.waitUntil(() => hanging().length === 2, patiently);
  await chat.engine.stop(chat.id);
  await vi.waitUntil(() => hanging().every(({ aborted }) => aborted), patiently);
  const reopened = await TestChat.open(startEngine(), chat.id);
  expect(reopened.record.activity).toBe("idle");
  expect(reopened.calls.at(-1)!.errorText).toBe(INTERRUPTED);
  expect(model.requests.slice(-2), "the parent asked nothing more").toEqual(hanging());
});

test("a tool that is switched off is neither offered nor run", async ({ startEngine, model }) => {
  const chat = await TestChat.open(startEngine({ toolsOff: ["delegate", "search_phoenix"] }));
  model.queue(callTool("delegate", { tasks: [{ title: "a", task: "a" }] }), "Fine.");
  await chat.say("Go");

  expect(model.requests.map(({ toolNames }) => toolNames.includes("delegate"))).toEqual([false, false]);
  expect(chat.calls[0]!.state).toBe("output-error");
});

test("a full disk refuses a message, or holds an answer until there is room", async ({ startEngine, model }) => {
  let full = true;
  const commit: typeof chatStore.commit = (change) =>
    full ? Promise.reject(new Error("QuotaExceededError")) : chatStore.commit(change);
  const chat = await TestChat.open(startEngine({}, { store: { ...chatStore, commit } }));
  const answering = new Gate();
  model.always({ text: "Hello.", hold: answering });
  await expect(chat.send("Refused")).rejects.toThrow("Free some disk space");
  await expect.poll(() => [chat.texts, chat.record.problem, chat.record.title]).toEqual([[], undefined, ""]);

  full = false;
  await chat.send("Taken");
  full = true;
  await expect(chat.send("Refused too")).rejects.toThrow("Free some disk space");
  answering.release();
  expect((await chat.settle()).problem).toMatchObject({ kind: "storage" });

  full = false;
  const asked = model.requests.length;
  expect(await chat.retry()).toEqual({ answer: "Hello.", problem: undefined });
  expect(model.requests).toHaveLength(asked);
  expect((await chatStore.load(chat.id))!.messages.map(textOf)).toEqual(["Taken", "Hello."]);
});

test("Retry stores only what it adds", async ({ startEngine, model }) => {
  const commit = vi.fn(chatStore.commit);
  const chat = await TestChat.open(startEngine({}, { store: { ...chatStore, commit } }));
  model.queue(callBash("true"), { error: { status: 400, message: "No" } }, "Done.");
  await chat.say("Go");
  commit.mockClear();

  expect(await chat.retry()).toEqual({ answer: "Done." });
  expect(commit.mock.calls.flatMap(([{ messages }]) => messages?.from ?? [])).toEqual([2]);
});

test("a queued file reaches a view by name, and the workspace whole", async ({ chat, model }) => {
  const gate = new Gate();
  model.queue({ text: "The first answer, held.", holdMidway: gate }, "Second.");
  await chat.send("First");
  await chat.send("Second", { attachments: [{ name: "a.txt", mediaType: "text/plain", base64: btoa("words") }] });
  expect(chat.record.queue[0]!.input.attachments).toMatchObject([{ name: "a.txt", base64: "" }]);

  gate.release();
  await chat.settle();
  expect(await chat.sh("cat attachments/a.txt")).toBe("words");
});
