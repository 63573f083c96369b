import { json } from "node:stream/consumers";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { sendJson, serveOnLoopback } from "@/scripts/lib/loopback";
import { loadTrace, seeder } from "@/tests/support/phoenix";
import { runShell } from "./run-shell";

const TOKEN = "secret-token";
let calls: unknown[] = [];

const tool = (name: string) => ({ name, description: `Does ${name}.\n\nAt length.`, inputSchema: { type: "object" } });

const server = await serveOnLoopback(async (request, response) => {
  const { authorization } = request.headers;
  if (authorization !== `Bearer ${TOKEN}`) return response.writeHead(403).end(`Refused ${authorization}`);
  const { id, method, params } = (await json(request)) as any;
  if (id === undefined) return response.writeHead(202).end();
  if (method === "tools/call") calls.push([params.name, params.arguments]);
  const result = {
    initialize: {
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "notes", version: "1" },
    },
    "tools/list": params?.cursor ? { tools: [tool("file")] } : { tools: [tool("search")], nextCursor: "2" },
    "tools/call": {
      content: [{ type: "text", text: `got ${params?.arguments?.text}` }],
      isError: params?.arguments?.text === "bad",
    },
  }[method as string];
  sendJson(response, 200, {
    jsonrpc: "2.0",
    id,
    ...(result ? { result } : { error: { code: -32601, message: "Unknown" } }),
  });
});
const mcpServers = [{ name: "notes", url: `${server.url}/mcp`, token: TOKEN, allowedTools: ["search"] }];

beforeEach(() => {
  calls = [];
});
afterAll(server.close);

test("lists a server's tools, and runs an allowed one without asking", async () => {
  const confirmMcpCall = vi.fn();
  const { stdout } = await runShell(`mcp list notes; echo '{"text": "東京"}' | mcp call notes search -`, {
    mcpServers,
    confirmMcpCall,
  });
  expect(stdout).toBe("notes search: Does search.\nnotes file: Does file.\ngot 東京\n");
  expect(confirmMcpCall).not.toHaveBeenCalled();
});

test("asks before each call to any other tool, and sends only what was accepted", async () => {
  const confirmMcpCall = vi.fn(async ({ input }) => input.text === "yes");
  const script = `for text in no yes; do mcp call notes file "{\\"text\\": \\"$text\\"}"; done`;
  expect(await runShell(script, { mcpServers, confirmMcpCall })).toMatchObject({
    stdout: "got yes\n",
    stderr: expect.stringContaining("declined"),
  });
  expect(confirmMcpCall).toHaveBeenLastCalledWith({ server: "notes", tool: "file", input: { text: "yes" } });
  expect(calls).toEqual([["file", { text: "yes" }]]);
});

test("a sub-agent gets only the allowed tools", async () => {
  const result = await runShell("mcp list notes; mcp call notes file", {
    mcpServers,
    readOnly: true,
    confirmMcpCall: async () => true,
  });
  expect(result).toMatchObject({ stdout: "notes search: Does search.\n", exitCode: 1 });
  expect(calls).toEqual([]);
});

test("a failure is a non-zero exit that keeps the token to itself", async () => {
  expect(await runShell(`mcp call notes search '{"text": "bad"}'`, { mcpServers })).toMatchObject({
    stdout: "",
    exitCode: 1,
  });
  const { stderr, exitCode } = await runShell("mcp list notes", {
    mcpServers: [{ ...mcpServers[0]!, token: "stale-token" }],
  });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/403.*settings/);
  expect(stderr).not.toContain("stale-token");
});

test("offers Phoenix's read-only tools and no other, not even through code mode", async () => {
  const { project } = await loadTrace();
  const input = JSON.stringify({ project_identifier: project.id });
  const { stdout, stderr } = await runShell(
    `mcp list phoenix | cut -d: -f1 | grep -Eiw 'getProject|deleteProject|execute'
     mcp call phoenix getProject '${input}' | jq -r .data.name
     mcp call phoenix deleteProject '${input}'
     mcp call phoenix execute '{"code": "return 1"}'`,
    { confirmMcpCall: async () => true },
  );
  expect(stdout).toBe(`phoenix getProject\n${project.name}\n`);
  expect(stderr).toMatch(/deleteProject is not one of.*\n.*execute is not one of/);
  expect(await seeder.findProject(project.name)).toBeDefined();
});
