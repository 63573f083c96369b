import { set } from "es-toolkit/compat";
import { expect, test } from "vitest";
import { z } from "zod";
import { findPrompt, pickVersion, readContent } from "@/changes/prompts/stored";
import { lookUpNamed, mutate } from "@/phoenix/nodes";
import { createPrompt, phoenix, uniqueName } from "@/tests/support/phoenix";
import { checkContract, openDesk } from "./contract";

const messages = [
  { role: "system" as const, content: "You sort tickets. Be brief." },
  { role: "user" as const, content: "{{ticket}}" },
];

async function snapshotOf(name: string) {
  if (!(await lookUpNamed(phoenix, "prompt", name))) return null;
  const prompt = await findPrompt(phoenix, name);
  return {
    tags: prompt.tags.map((tag) => [tag.name, pickVersion(prompt, tag.name).number]),
    versions: await Promise.all(prompt.versions.map(({ id }) => readContent(phoenix, id))),
  };
}

test("a refused write has failed, but one that met a server error may have landed", async () => {
  const { apply, accept, watchWrites } = await openDesk();
  const payload = { name: uniqueName("prompt"), model: "openai:gpt-5", messages };
  watchWrites(0, { status: 403 });
  expect(await apply("prompt", payload)).toMatchObject({ state: "failed" });
  watchWrites(0, { status: 500 });
  const unsure = await apply("prompt", payload);
  expect(unsure).toMatchObject({ state: "interrupted", resumable: true });
  expect(await accept(unsure)).toMatchObject({ state: "applied" });
});

test("creating a prompt keeps the contract", async () => {
  const name = uniqueName("prompt");
  await checkContract("prompt", {
    payload: { name, model: "openai:gpt-5", messages },
    snapshot: () => snapshotOf(name),
    meddle: () => createPrompt(name, messages),
  });
});

test("a new version keeps the contract", () =>
  checkContract("prompt", async () => {
    const { name } = await createPrompt(uniqueName("prompt"), messages);
    return { payload: { name, edits: [{ old: "brief", new: "exact" }] }, snapshot: () => snapshotOf(name) };
  }));

test.each(["new", "moved"])("a %s tag keeps the contract @long", async (how) => {
  const name = uniqueName("prompt");
  const first = await createPrompt(name, messages);
  const second = await createPrompt(name, messages);
  await createPrompt(name, messages.slice(1));
  const tag = (promptVersionId: string) =>
    mutate(phoenix, "setPromptVersionTag", "SetPromptVersionTagInput", { name: "production", promptVersionId });
  if (how === "moved") {
    await tag(first.versionId);
    const { change } = await (await openDesk()).preview("prompt-tag", { prompt: name, tag: "production" });
    expect(change.title).toContain("from version 1 to 3");
  }
  await checkContract("prompt-tag", {
    payload: { prompt: name, tag: "production" },
    snapshot: () => snapshotOf(name),
    meddle: () => tag(second.versionId),
  });
});

test("a small edit, also one made on the card, leaves all else as it was", async () => {
  const { apply, preview, desk, accept } = await openDesk();
  const name = uniqueName("prompt");
  const latest = async () => (await phoenix.rest(z.any(), `/v1/prompts/${name}/versions`)).data[0];
  const created = await apply("prompt", {
    name,
    model: "anthropic:claude-sonnet-4-5",
    messages: [
      ...messages,
      {
        role: "assistant",
        content: [{ type: "tool_call", tool_call_id: "1", tool_call: { name: "find", arguments: "{}" } }],
      },
      { role: "tool", content: [{ type: "tool_result", tool_call_id: "1", tool_result: "42" }] },
    ],
    parameters: { topP: 0.9, thinking: { type: "enabled", budget_tokens: 2000 }, extra_body: { snake_case: 1 } },
    tools: [{ name: "find", parameters: { type: "object", properties: { order_id: { type: "string" } } } }],
    toolChoice: "find",
    responseFormat: { name: "verdict", schema: { type: "object" } },
  });
  expect(created.state, created.note).toBe("applied");
  const first = await latest();
  expect(first.invocation_parameters.anthropic).toEqual({
    max_tokens: 4096,
    top_p: 0.9,
    thinking: { type: "enabled", budget_tokens: 2000 },
    extra_body: { snake_case: 1 },
  });

  const payload = { name, edits: [{ old: "Be brief.", new: "It costs $& more." }] };
  const { change, blocks } = await preview("prompt", payload);
  expect(change.irreversible).toContain("cannot delete");
  expect(blocks).toEqual([
    {
      type: "diff",
      label: "Message: system",
      before: messages[0]?.content,
      after: "You sort tickets. It costs $& more.",
      editAt: ["text", "system"],
    },
  ]);
  await desk.editChange(change.id, { ...payload, text: { system: "Mine." } });
  const saved = await accept(await desk.current(change.id));
  expect(saved.state, saved.note).toBe("applied");
  expect(await latest()).toEqual({
    ...set(first, "template.messages[0].content[0].text", "Mine."),
    id: expect.any(String),
  });

  await expect(preview("prompt", { name, model: "google:gemini-3" })).rejects.toThrow(/do not fit google/);
  await apply("prompt", { name, model: "google:gemini-3", parameters: { thinking: null, extra_body: null } });
  expect((await latest()).invocation_parameters.google).toEqual({ max_output_tokens: 4096, top_p: 0.9 });
});

test("a mistake is refused before there is a card", async () => {
  const { preview } = await openDesk();
  const { name } = await createPrompt(uniqueName("prompt"), messages);
  const mistakes: [object, RegExp][] = [
    [{ name, edits: [{ old: "ticket", new: "" }] }, /occurs 2 times/],
    [{ name, edits: [{ old: "absent", new: "" }] }, /occurs 0 times/],
    [{ name }, /holds already/],
    [{ name, model: "nobody:x" }, /providers: .*openai/],
    [{ name, from: "staging" }, /no version "staging"/],
    [{ name: "My Prompt", messages }, /lower-case/],
  ];
  for (const [payload, message] of mistakes) await expect(preview("prompt", payload)).rejects.toThrow(message);
});

test("a version's metadata goes on to the next, where Phoenix keeps it", async () => {
  const name = uniqueName("prompt");
  await createPrompt(name, messages);
  const versions = async () => (await phoenix.rest(z.any(), `/v1/prompts/${name}/versions`)).data;
  const version = { ...(await versions())[0], metadata: { owner: "support" } };
  await phoenix.rest(z.unknown(), "/v1/prompts", { method: "POST", body: { prompt: { name }, version } });
  await (await openDesk()).apply("prompt", { name, parameters: { temperature: 0 } });
  const [third, second] = await versions();
  expect(third).toMatchObject({ invocation_parameters: { openai: { temperature: 0 } } });
  expect(third.metadata).toEqual(second.metadata);
});
