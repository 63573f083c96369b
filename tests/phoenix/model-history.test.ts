import "fake-indexeddb/auto";
import { describe, expect, onTestFinished, vi } from "vitest";
import { z } from "zod";
import type { ModelChoice } from "@/agent/models";
import { isWaiting } from "@/changes/change";
import { ChatEngine } from "@/chat/engine";
import { toolCallsOf } from "@/chat/messages";
import { changeStore } from "@/extension/change-store";
import { chatStore } from "@/extension/chat-store";
import { backendAt, MODELS, TEST_KEY } from "@/tests/support/backend";
import { phoenix, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { proposePrompt } from "@/tests/support/sample-changes";
import { callBash, callTool, Gate, type ScriptedModel } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";
import {
  anthropicReply,
  anthropicStart,
  events,
  SIGNATURE,
  SIGNED_CALLS,
  signedCalls,
  startCanned,
  THOUGHT,
  WEB_SEARCHES,
} from "@/tests/support/wire";
import { openTestShell } from "./run-shell";

type Family = keyof typeof SIGNED_CALLS;

const FAMILIES = Object.keys(SIGNED_CALLS) as Family[];

/** A stored chat. The canned server answers while it has replies, and the scripted model otherwise. */
async function openChat(model: ScriptedModel, choice: ModelChoice) {
  const canned = await startCanned();
  const backend = backendAt(model.url, {
    credentials: () => ({ apiKey: TEST_KEY, baseUrl: canned.replies.length > 0 ? canned.url : model.url }),
  });
  const newEngine = () =>
    new ChatEngine({
      store: chatStore,
      changeStore,
      backend: (url, init) => backend(new Request(url, init)),
      phoenix: (baseUrl) => ({ baseUrl, fetch }),
      openShell: openTestShell,
      preferences: async () => ({
        temporaryByDefault: false,
        maxTurnTokens: 1e6,
        toolsOff: [],
        skills: [],
        mcpServers: [],
      }),
    });
  let engine = newEngine();
  const id = await engine.createChat(phoenixUrl);
  // A chat that has a title asks for none.
  await engine.configure(id, { model: choice, title: "Test" });
  onTestFinished(async () => {
    await engine.close();
    await canned.close();
  });
  return {
    id,
    canned,
    engine: () => engine,
    async say(text: string, next?: ModelChoice) {
      if (next) await engine.configure(id, { model: next });
      await engine.send(id, { text });
      return engine.whenIdle(id);
    },
    async reopen() {
      await engine.close();
      engine = newEngine();
    },
  };
}

test("broken arguments get an error to correct, and travel on as an object", async ({ model }) => {
  const chat = await openChat(model, MODELS.compatible);
  model.queue(callTool("bash", '{"command": "ls'), callBash("echo fixed"), "Done", "Still fine");
  expect((await chat.say("List")).answer).toBe("Done");
  expect(model.requests[1]!.lastText).toMatch(/Invalid input for tool bash.*JSON/s);
  expect(model.requests[2]!.lastText).toBe("fixed");
  for (const { body } of model.requests.slice(1)) expect(body.messages[2].tool_calls[0].function.arguments).toBe("{}");

  await chat.say("Again", MODELS.anthropic);
  expect(model.requests[3]!.body.messages[1].content).toMatchObject([{ type: "tool_use", name: "bash" }]);
  expect(model.requests[3]!.body.messages[1].content[0].input).toEqual({});
});

describe.each(FAMILIES)("a failed call that %s signed", (author) => {
  test("goes back with its signature after reopening, and to every other model without it", async ({ model }) => {
    const chat = await openChat(model, MODELS[author]);
    chat.canned.replies.push(SIGNED_CALLS[author]);
    model.always("Done");
    await chat.say("Read it");
    await chat.reopen();
    expect((await chat.say("Go on")).answer).toBe("Done");
    expect(model.requests).toHaveLength(2);
    for (const { raw } of model.requests) expect(raw).toContain(`:"${SIGNATURE}"`);
    const [, signed] = (await chatStore.load(chat.id))!.messages;
    expect(signed!.metadata!.usage).toMatchObject({ prompt: 1000, completion: 5, cacheRead: 900 });

    const sibling = { ...MODELS[author], name: `${MODELS[author].name}-mini` };
    expect((await chat.say("Your turn", sibling)).answer).toBe("Done");
    expect(model.requests.at(-1)!.raw).not.toContain(SIGNATURE);

    for (const reader of FAMILIES.filter((family) => family !== author)) {
      expect((await chat.say("Your turn", MODELS[reader])).answer, reader).toBe("Done");
      const { raw, messages } = model.requests.at(-1)!;
      expect(raw, reader).not.toContain(SIGNATURE);
      expect(raw, reader).not.toContain(THOUGHT);
      expect(raw, reader).toContain("No such file");
      if (reader === "google") expect(raw).toContain("skip_thought_signature_validator");
      if (reader !== "compatible") expect(messages[1]!.tool_calls![0]!.id, reader).toMatch(/^[\w-]+$/);
    }
  });

  test.for([
    ["its input was refused", signedCalls("bash", { command: 7 })],
    ["its tool threw", signedCalls("load_skill", { name: "missing" })],
  ] as const)("keeps its signature after reopening when %s", async ([, calls], { model }) => {
    const chat = await openChat(model, MODELS[author]);
    chat.canned.replies.push(calls[author]);
    model.always("Done");
    await chat.say("Read it");
    expect((await chatStore.load(chat.id))!.messages.flatMap(toolCallsOf)).toMatchObject([{ state: "output-error" }]);
    await chat.reopen();
    expect((await chat.say("Go on")).answer).toBe("Done");
    expect(model.requests).toHaveLength(2);
    for (const { raw } of model.requests) expect(raw).toContain(`:"${SIGNATURE}"`);
  });
});

test("one provider's web search is not sent to another", async ({ model }) => {
  const chat = await openChat(model, MODELS.anthropic);
  await chat.engine().configure(chat.id, { webSearch: true });
  chat.canned.replies.push(WEB_SEARCHES.anthropic);
  model.always("Done");
  expect((await chat.say("Look it up")).answer).toBe("Evals are tests.");
  await chat.say("And you?", MODELS.openai);
  expect(model.requests[0]!.text).toContain("Evals are tests.");
  expect(model.requests[0]!.raw).not.toContain("srvtoolu");
});

test("a search that Claude leaves open beside a tool call does not end the turn", async ({ model }) => {
  const chat = await openChat(model, MODELS.anthropic);
  await chat.engine().configure(chat.id, { webSearch: true });
  const input = (json: string) => ({ type: "input_json_delta", partial_json: json });
  chat.canned.replies.push(
    anthropicReply(
      "tool_use",
      [{ type: "server_tool_use", id: "srvtoolu_01", name: "web_search", input: {} }, input('{"query":"evals"}')],
      [{ type: "tool_use", id: "toolu_01", name: "bash", input: {} }, input('{"command":"echo ran"}')],
    ),
  );
  model.always(({ lastText }) => lastText);
  expect((await chat.say("Look it up")).answer).toBe("ran");
  expect(model.requests[0]!.raw).not.toContain("srvtoolu");
});

test("reasoning that a Stop cut off is sent to no model", async ({ model }) => {
  const chat = await openChat(model, MODELS.anthropic);
  const gate = new Gate();
  model.queue({ reasoning: "Pondering. ".repeat(40), text: "Late", holdMidway: gate }, "Second", "Third");
  let shown = "";
  await chat.engine().watch(chat.id, (update) => (shown += JSON.stringify(update)));
  await chat.engine().send(chat.id, { text: "Think" });
  await expect.poll(() => shown).toContain("Pondering");
  await chat.engine().stop(chat.id);

  expect((await chat.say("Again")).answer).toBe("Second");
  expect((await chat.say("And you", MODELS.google)).answer).toBe("Third");
  for (const { raw } of model.requests) expect(raw).not.toContain("Pondering");
});

test("an overload in the stream after an approved write shows its reason, and Retry does not repeat the write", async ({
  model,
}) => {
  const name = uniqueName("prompt");
  const chat = await openChat(model, MODELS.anthropic);
  model.queue(() => {
    chat.canned.replies.push(
      events(anthropicStart, { type: "error", error: { type: "overloaded_error", message: "Overloaded" } }),
    );
    return callBash(`echo written >> log.txt; ${proposePrompt(name, "One")}`);
  }, "Done");
  const { changes } = chat.engine();
  const listChanges = () => changes.listChanges({ phoenix: phoenixUrl, chatId: chat.id });
  const turn = chat.say("Write");
  const { id, revision } = await vi.waitUntil(async () => (await listChanges()).find(isWaiting), { timeout: 30_000 });
  await changes.acceptChange(id, revision);
  expect((await turn).record.problem?.message).toContain("Anthropic is overloaded");

  await chat.engine().retry(chat.id);
  expect((await chat.engine().whenIdle(chat.id)).answer).toBe("Done");
  expect(model.requests[1]!.messages.at(-1)!.role).toBe("tool");
  expect(model.requests[1]!.lastText).toContain("Applied: ");
  expect(await listChanges()).toMatchObject([{ state: "applied" }]);
  expect((await phoenix.rest(z.any(), `/v1/prompts/${name}/versions`)).data).toHaveLength(1);
  expect((await chat.engine().runScript(chat.id, "cat log.txt")).stdout).toBe("written\n");
});

test("Ollama's empty 403 ends the turn with the setting to change, after one request", async ({ model }) => {
  const chat = await openChat(model, MODELS.ollama);
  chat.canned.replies.push({ status: 403, body: "" }, { status: 403, body: "" });
  expect((await chat.say("Hello")).record.problem?.message).toMatch(
    /most likely.*extension's origin.*OLLAMA_ORIGINS=chrome-extension:\/\//,
  );
  expect(chat.canned.requests).toHaveLength(1);
});
