import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, streamText, tool } from "ai";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { waitFor } from "@/scripts/lib/wait";
import { Mailbox } from "@/scripts/manual/mailbox";
import { isFinished, parseReply } from "@/scripts/manual/reply";
import { serveManualModel } from "@/scripts/manual/server";

const tools = { bash: tool({ description: "Runs a script.", inputSchema: z.object({ command: z.string() }) }) };

async function start(leftovers = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), "perch-manual-"));
  const file = (name) => path.join(folder, name);
  const write = (name, content) => writeFileSync(file(name), content);
  for (const [name, content] of Object.entries(leftovers)) write(name, content);
  let waiting = 0;
  const log = (line) => {
    if (/: read /.test(line)) waiting++;
    if (/: sent$|hung up/.test(line)) waiting--;
  };
  const server = await serveManualModel(new Mailbox(folder, log), 0);
  onTestFinished(async () => {
    await server.close();
    await waitFor("requests to end", () => waiting === 0);
    rmSync(folder, { recursive: true });
  });
  const read = (name, containing = "") =>
    waitFor(name, () => {
      const content = existsSync(file(name)) ? readFileSync(file(name), "utf8") : "";
      return content.includes(containing) && content;
    });
  const model = createOpenAICompatible({ name: "manual", baseURL: `${server.url}/v1` })("manual");
  return { model, url: server.url, read, write, exists: (name) => existsSync(file(name)) };
}

describe("the manual model", () => {
  test("shows a request and streams the text and calls of its reply", async () => {
    const { model, read, write } = await start();
    const result = streamText({ model, tools, system: "Be brief.", prompt: "Why <|endoftext|>?" });
    expect(await read("001.request.txt")).toMatch(/bash =+\nRuns a script\..*system =+\nBe brief\..*user =+\nWhy/s);
    expect(JSON.parse(await read("001.request.json")).stream).toBe(true);
    write(
      "001.reply.txt",
      `Let me\n\n  look.\n@call bash\ncommand: |-\n  a "b"\n  c\n@call bash {"command":"ls"}\n@end\n`,
    );
    expect(await result.text).toBe("Let me\n\n  look.");
    expect((await result.toolCalls).map(({ input }) => input.command)).toEqual(['a "b"\nc', "ls"]);
    expect((await result.usage).inputTokens).toBeGreaterThan(20);
  });

  test("answers overlapping requests in any order, and marks what is new in each chat", async () => {
    const { model, read, write } = await start();
    const opening = [{ role: "user", content: "First question" }];
    const first = generateText({ model, messages: opening });
    await read("001.request.txt");
    const title = generateText({ model, prompt: "Write a title" });
    expect(await read("002.request.txt")).toMatch(/^>+ NEW: all/);
    write("002.reply.txt", "A title\n@end");
    expect((await title).text).toBe("A title");
    write("001.reply.txt", "An answer\n@end");
    const messages = [
      ...opening,
      { role: "assistant", content: (await first).text },
      { role: "user", content: "More" },
    ];

    const stop = new AbortController();
    const second = generateText({ model, messages, abortSignal: stop.signal });
    expect(await read("003.request.txt")).toMatch(
      /First question\s+>+ NEW: what follows, since request 001.*An answer/s,
    );
    stop.abort();
    await expect(second).rejects.toThrow();
    expect(await read("003.error.txt")).toContain("hung up");
  });

  test("sends no stale, half-written or malformed reply, and takes a corrected one", async () => {
    const { model, read, write, exists } = await start({ "001.request.txt": "", "001.reply.txt": "Stale\n@end" });
    const result = generateText({ model, tools, prompt: "Hello" });
    for (const [reply, complaint] of [
      ["Half of a", "must be @end"],
      ["@call bsh\n{}\n@end", 'no tool "bsh". Its tools: bash.'],
      ['@call bash\n{"command": \n@end', "neither JSON nor YAML"],
      ["@call bash\nls -l\n@end", "must be an object"],
      ["One\n@end\nTwo\n@end", "@end once"],
      ["@end", "empty"],
    ]) {
      write("002.reply.txt", reply);
      await read("002.error.txt", complaint);
    }
    write("002.reply.txt", "\uFEFFSaved\r\non Windows\r\n@end\r\n");
    expect((await result).text).toBe("Saved\non Windows");
    expect(exists("002.error.txt")).toBe(false);
  });

  test("refuses web pages and bodies that are no request", async () => {
    const { url, exists } = await start();
    const post = async (init) => (await fetch(`${url}/v1/chat/completions`, { method: "POST", ...init })).status;
    expect(await post({ body: '{"messages":[]}', headers: { origin: "https://example.com" } })).toBe(403);
    expect(await post({ body: "{" })).toBe(400);
    expect(exists("001.request.json")).toBe(false);
  });

  test("any JSON arguments arrive intact, and no part of a reply counts as finished", async () => {
    const property = fc.property(fc.string({ unit: "grapheme" }), fc.nat(), (command, cut) => {
      const file = `@call bash\n${JSON.stringify({ command })}\n@end`;
      expect(parseReply(file, ["bash"]).calls).toEqual([{ name: "bash", input: { command } }]);
      expect(isFinished(file.slice(0, cut % file.length))).toBe(false);
    });
    await fc.assert(property, { seed: 1 });
  });
});
