import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { loadTrace, seeder } from "@/tests/support/phoenix";
import { startMcpServer } from "./mcp-server";
import { runShell } from "./run-shell";

const { calls, mcpServers, close } = await startMcpServer();

beforeEach(() => {
  calls.length = 0;
});
afterAll(close);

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
