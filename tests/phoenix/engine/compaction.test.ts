import { countTokens } from "gpt-tokenizer";
import { expect } from "vitest";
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
  model.queue(callBash("echo made golden RGF0YXNldDo3; seq 1 300"), "Created.");
  await chat.say("Use project `shop` only. Create dataset golden.");
  model.queue(({ text }) => `Dataset golden exists: ${/made golden (\w+)/.exec(text)![1]}`, "Carrying on.");

  expect(await chat.say("/compact the dataset")).toEqual({ answer: "" });
  expect(model.requests[2]!.text).toContain("focus on: the dataset");
  expect(chat.texts.at(-1)).toBe("Dataset golden exists: RGF0YXNldDo3");

  await chat.say("carry on");
  const { text, messages } = model.requests[3]!;
  expect(text).toContain("Use project `shop` only");
  expect(text).toContain("RGF0YXNldDo3");
  expect(text).not.toMatch(/\/compact|299\n300/);
  expect(messages.every(({ role }) => role === "user")).toBe(true);
});

test("a 300-step turn finishes in a 32,000-token window", { timeout: 180_000 }, async ({ startEngine, model }) => {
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
  await chat.engine.configure(chat.id, { model: { provider: "openai-compatible", name: "large" } });
  expect(await chat.retry()).toEqual({ answer: "Fits." });
});
