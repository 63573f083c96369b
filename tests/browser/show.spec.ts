import { readFile } from "node:fs/promises";
import { loadTrace } from "@/tests/support/phoenix";
import { ask, expect, test } from "@/tests/support/playwright";
import { callBash, callTool } from "@/tests/support/scripted-model";

const csv = "day,model,ms\n2027-01-04,gpt,120\n2027-01-05,gpt,80\n2027-01-04,claude,95\n2027-01-05,claude,60";
const measured = { csv, x: "day", y: ["ms"], series: "model" };
const charts = [
  { input: { ...measured, kind: "bar" }, mark: "[aria-label=bar] rect", count: 4 },
  { input: { ...measured, kind: "stacked-bar" }, mark: "[aria-label=bar] rect", count: 4 },
  { input: { ...measured, kind: "line" }, mark: "[aria-label=line] path", count: 2 },
  { input: { ...measured, kind: "scatter" }, mark: "[aria-label=dot] circle", count: 4 },
  { input: { csv: "ms\n1\n1\n1\n90", x: "ms", kind: "histogram" }, mark: "[aria-label=rect] rect", count: 2 },
];

test("draws every kind of chart, and a table that sorts, links, saves safely and outlasts its file", async ({
  ready,
  model,
}) => {
  const trace = await loadTrace();
  const { page, panel } = await ready();

  await test.step("charts", async () => {
    const toolCalls = charts.map(({ input }) => ({ name: "show", input: { ...input, title: input.kind } }));
    model.queue({ toolCalls }, "Drawn.");
    await ask(panel, "Chart it");
    await expect(panel.getByText("Drawn.")).toBeVisible();
    for (const { input, mark, count } of charts) {
      await expect(panel.getByRole("figure", { name: input.kind, exact: true }).locator(mark)).toHaveCount(count);
    }
    const scatter = panel.getByRole("figure", { name: "scatter" });
    await expect(scatter.getByRole("list", { name: "Legend" }).getByRole("listitem")).toHaveText(["gpt", "claude"]);
    await scatter.locator("[aria-label=dot] circle").first().hover();
    await expect(scatter.locator("[aria-label=tip]")).toContainText("gpt: 120");
    await scatter.getByRole("button", { name: "View as table" }).click();
    await expect(scatter.getByRole("row")).toHaveCount(5);
  });

  await test.step("table", async () => {
    const script = `(echo trace_id,delta,note; for n in $(seq -2 297); do echo "${trace.traceId},$n,=1+$n"; done) > t.csv`;
    const showTable = callTool("show", { title: "Deltas", kind: "table", file: "t.csv" });
    model.queue(callBash(script), showTable, callBash("rm t.csv"), "Listed.");
    await ask(panel, "List them");
    await expect(panel.getByText("Listed.")).toBeVisible();
    expect(model.requests[4]!.lastText).toBe("Shown: 300 rows.");

    await panel.reload();
    const table = panel.getByRole("figure", { name: "Deltas" });
    await table.getByRole("button", { name: "Next rows" }).click();
    await expect(table).toContainText("51–100 of 300 rows");
    await table.getByRole("button", { name: "delta" }).dblclick();
    await expect(table.getByRole("row").nth(1).getByRole("cell").nth(1)).toHaveText("297");

    const saving = panel.waitForEvent("download");
    await table.getByRole("button", { name: "Save CSV" }).click();
    const lines = (await readFile(await (await saving).path(), "utf8")).split("\r\n");
    expect(lines).toHaveLength(301);
    expect(lines.at(-1)).toBe(`${trace.traceId},-2,"'=1+-2"`);

    await table.getByRole("link").first().click();
    await expect(page).toHaveURL(new RegExp(`/projects/.*/${trace.traceId}`));
  });
});
