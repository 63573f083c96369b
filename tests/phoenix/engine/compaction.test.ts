import { range } from "es-toolkit";
import { countTokens } from "gpt-tokenizer";
import { expect } from "vitest";
import { lookUpNamed } from "@/phoenix/nodes";
import { phoenix, uniqueName } from "@/tests/support/phoenix";
import { callBash, type ModelRequest } from "@/tests/support/scripted-model";
import { TestChat, test } from "./test-chat";

const isSummaryRequest = ({ toolNames }: ModelRequest) => toolNames.length === 0;
const overflow = {
  error: {
    status: 400,
    code: "context_length_exceeded",
    message: "This model's maximum context length is 8192 tokens.",
  },
};

test("/compact keeps the user's rule and the ids, in a summary that the user can read", async ({ chat, model }) => {
  const name = uniqueName("golden");
  const create = `propose dataset '{"name": "${name}"}'`;
  await chat.engine.configure(chat.id, { bypass: true });
  model.queue(callBash(`${create}; seq 1 300`), "Created.");
  await chat.say(`Use project \`shop\` only. Create dataset ${name}.`);
  const { id } = (await lookUpNamed(phoenix, "dataset", name))!;
  // The summary leaves the rule out, and the model then forgets that it made the dataset.
  model.queue(({ text }) => `The dataset exists: ${/\(id (\S+)\)/.exec(text)![1]}`, callBash(create), "Carrying on.");

  expect(await chat.say("/compact the dataset")).toEqual({ answer: "" });
  expect(model.requests[2]!.text).toContain("focus on: the dataset");
  expect(chat.texts.at(-1)).toBe(`The dataset exists: ${id}`);

  await chat.say("carry on");
  const { text, messages } = model.requests[3]!;
  expect(text).toContain("Use project `shop` only");
  expect(text).toContain(id);
  expect(text).not.toMatch(/\/compact|299\n300/);
  expect(messages.every(({ role }) => role === "user")).toBe(true);
  expect(model.requests[4]!.lastText).toContain(`There is a dataset "${name}" already`);
  expect(await chat.engine.changes.listChanges({ phoenix: phoenix.baseUrl, chatId: chat.id })).toMatchObject([
    { state: "applied" },
  ]);
});

test("a 300-step turn finishes in a 32,000-token window @long", { timeout: 180_000 }, async ({
  startEngine,
  model,
}) => {
  const chat = await TestChat.open(
    startEngine({ model: { provider: "openai-compatible", name: "small", contextTokens: 32_000 }, maxTurnTokens: 1e9 }),
  );
  let steps = 0;
  let largest = 0;
  model.always((request) => {
    const input = countTokens(request.raw);
    largest = Math.max(largest, input);
    if (isSummaryRequest(request)) return `Did ${steps} steps.`;
    const reply = ++steps > 300 ? { text: "All done." } : callBash(`seq ${steps}000 ${steps}120`);
    return { ...reply, usage: { input, output: 20 } };
  });

  expect(await chat.say("Count, and never skip a step")).toEqual({ answer: "All done." });
  expect(chat.calls).toHaveLength(300);
  expect(largest).toBeLessThan(32_000);
  expect(model.requests.at(-1)!.text).toContain("Count, and never skip a step");
});

test("compacts when the provider says that the context is full", async ({ chat, model }) => {
  model.queue("Hello.", overflow, "They said hello.", "Fits now.");
  await chat.say("Hello");

  expect(await chat.say("And the refunds?")).toEqual({ answer: "Fits now." });
  expect(model.requests.at(-1)!.text).toMatch(/They said hello.*And the refunds\?/s);
});

test("gives up after three overflows, and a larger model goes on", async ({ chat, model }) => {
  model.always((request) => {
    if (isSummaryRequest(request)) return "A summary.";
    return request.body.model === "large" ? "Fits." : overflow;
  });

  expect((await chat.say("Hello")).problem?.message).toMatch(/Pick a larger model/);
  expect(model.requests.filter((request) => !isSummaryRequest(request))).toHaveLength(3);
  expect(model.requests.filter(isSummaryRequest), "one between each two tries").toHaveLength(2);
  await chat.engine.configure(chat.id, { model: { provider: "openai-compatible", name: "large" } });
  expect(await chat.retry()).toEqual({ answer: "Fits." });
});

const image = (name: string, bytes: number) => ({
  name,
  mediaType: "image/png",
  base64: Buffer.alloc(bytes).toString("base64"),
});

test("a request holds the newest 20 images, and a view none", async ({ chat, model }) => {
  model.always("Seen.");
  await chat.say("Many", { attachments: range(20).map((n) => image(`${n}.png`, 9)) });
  await chat.say("One more", { attachments: [image("last.png", 9)] });
  expect(model.requests.map(({ raw }) => raw.match(/data:image/g)?.length)).toEqual([20, 20]);
  expect(model.requests[1]!.raw).toContain("[0.png is left out");
  expect(JSON.stringify(chat.messages)).not.toContain("data:image");
});

test("/compact leaves behind an image that the provider has just refused", async ({ chat, model }) => {
  const refusal = { error: { status: 400, message: "At least one of the image dimensions exceed max allowed size" } };
  model.always(({ raw }) => (raw.includes("data:image") ? refusal : "Fine."));
  expect((await chat.say("See", { attachments: [image("tall.png", 9)] })).problem?.message).toMatch(/Use \/compact/);
  await chat.say("/compact");
  expect(await chat.say("Go on")).toEqual({ answer: "Fine." });
});
