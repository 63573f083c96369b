import { getToolName, isToolUIPart } from "ai";
import { describe, expect, onTestFinished } from "vitest";
import { freePort } from "@/scripts/lib/loopback";
import { backendAt, MODELS, said, step } from "@/tests/support/backend";
import { callTool, type ScriptedModel } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";
import {
  anthropicReply,
  type Canned,
  SIGNATURE,
  SOURCE,
  startCanned,
  startDocsServer,
  WEB_SEARCHES,
} from "@/tests/support/wire";

describe("search_phoenix", () => {
  async function search(model: ScriptedModel, docsUrl: string) {
    model.queue(callTool("search_phoenix", { query: "sessions", extra: "private" }));
    const { message, finished } = await step(backendAt(model.url, { docsUrl }), { model: MODELS.anthropic });
    expect(finished).toBe(true);
    expect(model.requests).toHaveLength(1);
    expect(message.parts.at(-1)).toMatchObject({ state: "output-available", toolMetadata: { runs: "server" } });
    return message.parts.at(-1).output;
  }

  test("sends only the query, and caps what comes back", async ({ model }) => {
    const docs = await startDocsServer((query) => `About ${query}. `.repeat(5_000));
    onTestFinished(docs.close);
    const output = await search(model, docs.url);
    expect(docs.queries).toEqual([{ query: "sessions" }]);
    expect(output).toMatch(/^About sessions\..*\[Cut here/s);
    expect(output.length).toBeLessThan(8_100);
  });

  test("lets the turn go on when the server is not there", async ({ model }) => {
    expect(await search(model, `http://127.0.0.1:${await freePort()}`)).toContain("could not be reached");
  });

  test("lets the turn go on when the server fails", async ({ model }) => {
    const docs = await startDocsServer(() => {
      throw new Error("The index is down");
    });
    onTestFinished(docs.close);
    expect(await search(model, docs.url)).toContain("could not be reached");
  });
});

describe("web search", () => {
  test.for([
    ["anthropic", WEB_SEARCHES.anthropic, "web_search_20250305"],
    ["openai", WEB_SEARCHES.openai, '"type":"web_search"'],
    ["azure", WEB_SEARCHES.openai, '"type":"web_search"'],
    ["google", WEB_SEARCHES.google, "googleSearch"],
  ] as const)(
    "on %s streams its sources, and the chat goes on with it off",
    async ([provider, reply, tool], { model }) => {
      const server = await startCanned(reply);
      onTestFinished(server.close);
      const question = said("user", "What are evals?");
      const { message, text, finished } = await step(backendAt(server.url), {
        model: MODELS[provider],
        webSearch: true,
        messages: [question],
      });

      expect(server.requests[0]!.raw).toContain(tool);
      expect(server.requests[0]!.raw).toContain('"name":"bash"');
      expect({ text, finished }).toEqual({ text: "Evals are tests.", finished: true });
      expect(message.parts).toContainEqual(expect.objectContaining({ type: "source-url", ...SOURCE }));
      expect(message.parts.filter((part: any) => part.toolCallId)).toMatchObject([
        { state: "output-available", toolMetadata: { runs: "server" } },
      ]);

      expect(getToolName(message.parts.find(isToolUIPart))).toBe("web_search");

      model.queue("More");
      const next = await step(backendAt(model.url), {
        model: MODELS[provider],
        messages: [question, message, said("user", "And?")],
      });
      expect(next.text).toBe("More");
      expect(JSON.stringify(model.requests[0]!.body.tools)).not.toContain(tool);
      expect(model.requests[0]!.raw.includes(SIGNATURE)).toBe(provider === "anthropic" || provider === "google");
      expect(model.requests[0]!.raw).not.toMatch(/item_reference|"functionCall"/);
    },
  );

  test.for([MODELS.bedrock, { provider: "google", name: "gemini-2.5-pro" } as const])(
    "costs %o none of its tools",
    async (choice, { model }) => {
      model.queue("Hi");
      await step(backendAt(model.url), { model: choice, webSearch: true });
      expect(model.requests[0]!.toolNames).toContain("bash");
      expect(JSON.stringify(model.requests[0]!.body)).not.toMatch(/googleSearch|web_search_/);
    },
  );
});

describe("a reply that Anthropic pauses", () => {
  type Block = Parameters<typeof anthropicReply>[1];
  const call = (id: string) => ({ type: "server_tool_use", id, name: "web_search", input: { query: id } });
  const search = (id: string): Block => [
    { ...call(id), input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify({ query: id }) },
  ];
  const result = (id: string) => ({
    type: "web_search_tool_result",
    tool_use_id: id,
    content: [{ type: "web_search_result", ...SOURCE, encrypted_content: SIGNATURE, page_age: null }],
  });
  const words = (text: string): Block => [
    { type: "text", text: "" },
    { type: "text_delta", text },
  ];
  const paused = anthropicReply(
    "pause_turn",
    [
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: "Hmm." },
      { type: "signature_delta", signature: SIGNATURE },
    ],
    words("Looking. "),
    search("srvtoolu_1"),
    [result("srvtoolu_1")],
    search("srvtoolu_2"),
  );

  async function ask(...replies: Canned[]) {
    const server = await startCanned(...replies);
    onTestFinished(server.close);
    const outcome = await step(backendAt(server.url), { model: MODELS.anthropic, webSearch: true });
    return { ...outcome, requests: server.requests.map(({ raw }) => JSON.parse(raw)) };
  }

  test("goes back as it is, and ends as one step", async () => {
    const rest = anthropicReply("end_turn", [result("srvtoolu_2")], words("Evals are tests."));
    const { text, finished, message, usage, requests } = await ask(paused, rest);

    expect({ text, finished }).toEqual({ text: "Looking. Evals are tests.", finished: true });
    expect(message.parts.filter(isToolUIPart).map(({ state }: any) => state)).toEqual(
      Array(2).fill("output-available"),
    );
    expect(usage).toMatchObject({ prompt: 1000, completion: 10 });
    const content = [
      { type: "thinking", thinking: "Hmm.", signature: SIGNATURE },
      { type: "text", text: "Looking. " },
      call("srvtoolu_1"),
      result("srvtoolu_1"),
      call("srvtoolu_2"),
    ];
    expect(requests[1]).toEqual({
      ...requests[0],
      messages: [...requests[0].messages, { role: "assistant", content }],
    });
  });

  test("says why it could not go on", async () => {
    const body = { type: "error", error: { type: "rate_limit_error", message: "Slow down" } };
    expect((await ask(paused, { status: 429, body })).problem?.kind).toBe("rate-limited");
  });

  test("is not taken for an answer if it never ends", async () => {
    const { problem, requests } = await ask(...Array(9).fill(anthropicReply("pause_turn", words("Still looking."))));
    expect(problem?.message).toMatch(/kept searching/);
    expect(requests).toHaveLength(6);
  });
});
