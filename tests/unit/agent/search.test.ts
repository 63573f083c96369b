import { getToolName, isToolUIPart } from "ai";
import { describe, expect, onTestFinished } from "vitest";
import { freePort } from "@/scripts/lib/loopback";
import { backendAt, MODELS, said, step } from "@/tests/support/backend";
import { callTool, type ScriptedModel } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";
import { SIGNATURE, SOURCE, startCanned, startDocsServer, WEB_SEARCHES } from "@/tests/support/wire";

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
