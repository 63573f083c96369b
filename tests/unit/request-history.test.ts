import { convertToModelMessages, isFileUIPart, isToolUIPart, validateUIMessages } from "ai";
import { range } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_IMAGE_BYTES } from "@/chat/limits";
import { isAnswered, newMessage } from "@/chat/messages";
import { toRequestMessages } from "@/chat/request-history";
import type { ChatMessage } from "@/chat/types";

const models = [
  { provider: "anthropic", name: "a" },
  { provider: "google", name: "b" },
] as const;
const signed = { provider: { signature: "SIGNED" } };

const call = fc
  .record({
    toolCallId: fc.uuid(),
    input: fc.constantFrom<unknown>({ command: "ls" }, '{"command": "ls', undefined, [1]),
    outcome: fc.constantFrom(
      { state: "input-streaming" },
      { state: "input-available" },
      { state: "output-available", output: "ok" },
      { state: "output-error", errorText: "no" },
    ),
  })
  .map(({ outcome, ...rest }) => ({
    type: "tool-bash",
    ...rest,
    ...outcome,
    toolMetadata: { runs: "client" },
    callProviderMetadata: signed,
  }));
const text = fc.constantFrom("", " ", "words").map((text) => ({ type: "text", text }));
const reasoning = fc.constant({ type: "reasoning", text: "hmm", providerMetadata: signed });
const step = fc.record({
  id: fc.uuid(),
  role: fc.constant("assistant"),
  parts: fc.array(fc.oneof(call, text, reasoning), { maxLength: 4 }),
  metadata: fc.record({ model: fc.constantFrom(...models), incomplete: fc.constantFrom(true, undefined) }),
});
const user = fc.record({
  id: fc.uuid(),
  role: fc.constant("user"),
  parts: fc.constant([{ type: "text", text: "hi" }]),
});
const history = fc.tuple(user, fc.array(fc.oneof(step, user))).map((parts) => parts.flat() as unknown as ChatMessage[]);

test("any history becomes one that a provider accepts, and that only grows at its end", async () => {
  const property = fc.asyncProperty(history, fc.constantFrom(...models), async (messages, model) => {
    const sent = toRequestMessages(messages, model);
    await convertToModelMessages(await validateUIMessages({ messages: sent }));

    for (const { id, parts } of sent) {
      const { metadata } = messages.find((message) => message.id === id)!;
      const isOwn = metadata?.model === model && !metadata.incomplete;
      const calls = parts.filter((part) => isToolUIPart(part));
      if (!isOwn) expect(JSON.stringify(parts)).not.toMatch(/SIGNED|hmm/);
      for (const call of calls) {
        expect([isAnswered(call), call.input?.constructor, call.toolMetadata]).toEqual([true, Object, undefined]);
        if (isOwn) expect(call.callProviderMetadata).toEqual(signed);
      }
      expect(parts.filter((part) => part.type === "text" && part.text.trim() === "")).toEqual([]);
    }
    const earlier = toRequestMessages(messages.slice(0, -1), model);
    expect(sent.slice(0, earlier.length)).toEqual(earlier);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("of 56 MB of images the newest three are sent, and the others are named", () => {
  const url = `data:image/png;base64,${Buffer.alloc(MAX_IMAGE_BYTES).toString("base64")}`;
  const messages = range(16).map((n) =>
    newMessage("user", [{ type: "file", filename: `${n}.png`, mediaType: "image/png", url }]),
  );
  const parts = toRequestMessages(messages, undefined).flatMap(({ parts }) => parts);

  expect(parts.filter(isFileUIPart).map(({ filename }) => filename)).toEqual(["13.png", "14.png", "15.png"]);
  expect(parts[12]).toEqual({ type: "text", text: expect.stringContaining("12.png is left out") });
});
