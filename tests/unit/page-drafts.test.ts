import { encode } from "gpt-tokenizer";
import { expect, test } from "vitest";
import { z } from "zod";
import type { PromptContent } from "@/changes/prompts/content";
import { toVersionInput } from "@/changes/prompts/version-input";
import { offeredActions } from "@/page/actions";
import { readUnchanged } from "@/page/drafts/check";
import { contentOf, withContent } from "@/page/drafts/content";
import type { Instance, Playground } from "@/page/drafts/playground";
import { type PageState, RemotePage } from "@/page/remote-page";
import { page } from "@/tools/page";

const blank = { id: 0, prompt: null, provider: "", parameters: {} } as Instance;

test.each([
  ["OPENAI", { max_completion_tokens: 9, reasoning_effort: "low", extra_body: { keepMy_spelling: { aB: 1 } } }],
  [
    "ANTHROPIC",
    { max_tokens: 9, thinking: { type: "enabled", budget_tokens: 2000 }, output_config: { effort: "high" } },
  ],
  ["GOOGLE", { max_output_tokens: 9, top_k: 3, thinking_config: { thinking_level: "low" } }],
  ["AWS", { max_tokens: 9, stop_sequences: ["END"] }],
])("a prompt for %s comes back from the playground as it went in", (modelProvider, parameters) => {
  const content: PromptContent = {
    model: { modelProvider, modelName: "m" },
    parameters,
    messages: [
      { role: "user", content: "" },
      {
        role: "assistant",
        content: [
          { type: "text", text: "Looking." },
          { type: "tool_call", tool_call_id: "1", tool_call: { name: "find", arguments: '{"q":"Zürich"}' } },
        ],
      },
      { role: "tool", content: [{ type: "tool_result", tool_call_id: "1", tool_result: "Found" }] },
    ],
    tools: [{ function: { name: "find", parameters: { type: "object" } } }, { raw: { type: "web_search" } }],
    toolChoice: "find",
    responseFormat: { name: "answer", schema: { type: "object" } },
    templateFormat: "MUSTACHE",
  };
  const back = contentOf(withContent(blank, content), "MUSTACHE");
  expect(back).toEqual(content);
  expect(() => toVersionInput(back)).not.toThrow();
});

test.each<Partial<Instance>>([
  { messages: [{ role: "user", content: "Mine" }] },
  { provider: "ANTHROPIC" },
  { customProvider: { id: "1", name: "Ours" } },
  { model: "other" },
])("a playground in which the user has set %j has to be read again", async (edit) => {
  const instance: Instance = {
    ...blank,
    dirty: false,
    provider: "OPENAI",
    customProvider: null,
    model: "m",
    responseFormat: null,
    toolChoice: null,
    tools: [],
    messages: [],
  };
  const read: Playground = {
    instances: [instance],
    templateFormat: "MUSTACHE",
    repetitions: 1,
    variables: {},
    dataset: null,
  };
  const checkAgainst = (live: Instance) =>
    readUnchanged(new RemotePage(async () => ({ ...read, instances: [live] })), read);
  expect(await checkAgainst(instance)).toEqual(read);
  await expect(checkAgainst({ ...instance, ...edit })).rejects.toThrow("Read it again");
});

test("where a hook is gone, its actions are not offered and the rest are", () => {
  const context = { baseUrl: "", view: "playground", objects: [{ type: "dataset" as const, id: "1" }] };
  const offered = (...hooks: PageState["hooks"]) => [...offeredActions({ url: "", context, hooks }).keys()].join(" ");
  expect(offered()).toBe("read");
  expect(offered("router", "playground")).toBe("read open compare filter edit_prompt run save_prompt");
  expect(offered("operations")).toBe("read open_evaluator");
  expect(offered("playground", "operations", "evaluator-form")).toBe("read edit_evaluator save_evaluator");
});

test("an answer of another shape is refused, as is a chat with no tab", async () => {
  await expect(new RemotePage(async () => ({ instances: 3 })).playground()).rejects.toThrow("cannot read this version");
  await expect(new RemotePage(undefined).state()).rejects.toThrow("no Phoenix tab");
});

test("the tool takes under 150 tokens", () => {
  const { description, inputSchema } = page;
  expect(
    encode(JSON.stringify({ name: "page", description, schema: z.toJSONSchema(inputSchema) })).length,
  ).toBeLessThan(150);
});
