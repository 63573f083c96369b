import { startMcpServer } from "@/tests/phoenix/mcp-server";
import { loadTrace } from "@/tests/support/phoenix";
import { expect, messageBox, test } from "@/tests/support/playwright";

test("the Worker runs jq, sqlite3 and mcp on Phoenix's data, and Stop ends an endless jq", async ({ perch, ready }) => {
  const trace = await loadTrace();
  const { mcpServers, close } = await startMcpServer();
  const { panel } = await ready(trace.path, { settings: { mcpServers } });
  await perch.grant(mcpServers[0]!.url);
  await panel.getByRole("tab", { name: "Terminal" }).click();
  const output = panel.getByRole("log", { name: "Terminal output" });
  const input = panel.getByRole("textbox", { name: "Command" });
  const stop = panel.getByRole("button", { name: "Stop the command" });
  const run = async (script: string) => {
    await expect(stop).toBeHidden();
    await input.fill(script);
    await input.press("Enter");
  };

  await run(
    `spans --all --since 1h | sqlite3 -json s.db '.import - s' 'select count(*) n from s' | jq -r '"Zürich — 東京 \\(.[0].n)"' > f; cat f`,
  );
  await expect(output).toContainText(`Zürich — 東京 ${trace.spans.length}`);
  await run(`phoenix-sql "select 'a' || 'b' as sum from projects limit 1"`);
  await expect(output).toContainText('{"sum":"ab"}');

  await run(`mcp call notes search '{"text": "it"}'`);
  await expect(output).toContainText("got it");
  await close();

  await run("jq -n 'last(range(1e18))'");
  await panel.getByRole("tab", { name: "Chat" }).click();
  await messageBox(panel).fill("Still here");
  await panel.getByRole("tab", { name: "Terminal" }).click();
  await stop.click();
  await expect(stop).toBeHidden({ timeout: 2_000 });
  await run(`sqlite3 s.db "select 'kept ' || count(*) from s"`);
  await expect(output).toContainText(`kept ${trace.spans.length}`);
});
