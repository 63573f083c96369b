import { countTokens } from "gpt-tokenizer";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { pathOfCell } from "@/components/show/cell-path";
import { rowOrder } from "@/components/show/row-order";
import { toCsv } from "@/components/show/to-csv";
import type { Column } from "@/lib/table/column";
import { WORKSPACE_DIRECTORY } from "@/shell/types";
import { type ShowInput, show } from "@/tools/show";
import { showDetailsSchema } from "@/tools/show/details";

const RUNS = "Model,Latency ms,note,trace_id\ngpt,900,a,t1\nclaude,10,b,t2\ngpt,,c,t3\ngpt,-5.5,d,t4";

async function run(input: Partial<ShowInput>, content = RUNS) {
  const shown: any = {};
  shown.result = await show.run({ title: "T", kind: "table", file: "runs.csv", ...input }, {
    files: () => new Map([[`${WORKSPACE_DIRECTORY}/runs.csv`, new TextEncoder().encode(content)]]),
    saveFile: async (directory: string, _extension: string, text: string) => {
      shown.saved = JSON.parse(text);
      return `${directory}/1.json`;
    },
    showDetails: (details: unknown) => Object.assign(shown, showDetailsSchema.parse(details)),
  } as any);
  return shown;
}

const textColumn = (name: string, ...cells: string[]): Column => ({ name, cells, type: "text", reason: "" });
const numbered = (count: number) => `n,m\n${Array.from({ length: count }, (_, n) => `${n},${n}`).join("\n")}`;

describe("the show tool", () => {
  test("costs at most 250 tokens", () => {
    const definition = { name: "show", description: show.description, parameters: z.toJSONSchema(show.inputSchema) };
    expect(countTokens(JSON.stringify(definition))).toBeLessThanOrEqual(250);
  });

  test("finds columns in any spelling, keeps those that it needs, and says what it left out", async () => {
    const { result, chart, data } = await run({ kind: "histogram", file: "./runs.csv", x: "latency_ms" });
    expect(result).toBe("Shown: 3 rows. Left out 1 with no value.");
    expect(chart).toEqual({ kind: "histogram", x: "Latency ms", y: [] });
    expect(data).toMatchObject([{ values: [900, 10, null, -5.5] }, { name: "trace_id" }]);
  });

  test("does not count a closing total as an observation", async () => {
    const { result, data } = await run({ kind: "histogram", x: "n" }, "day,n\nMon,1\nTue,2\nTotal,3");
    expect(result).toBe("Shown: 2 rows. Left out the total in the last row.");
    expect(data[0].values).toEqual([1, 2]);
  });

  test("keeps a big table out of the message", async () => {
    const { data, saved } = await run({}, numbered(5000));
    expect(data).toBe(".shown/1.json");
    expect(saved[0].values).toHaveLength(5000);
  });

  test.each<[Partial<ShowInput>, string, string?]>([
    [{ file: "/tmp/x.csv" }, "which has: runs.csv"],
    [{ csv: "a\n1" }, "either file or csv"],
    [{ kind: "bar" }, "needs x"],
    [{ kind: "bar", x: "modle" }, 'no column "modle". The columns are: Model, Latency ms, note, trace_id'],
    [{ kind: "bar", x: "Model", y: ["note"] }, '"a" on line 2 is not a number'],
    [{ kind: "bar", x: "Model", y: ["Latency ms"] }, 'Several rows are for "gpt"'],
    [{ kind: "scatter", x: "Latency ms" }, "Name a column in y"],
    [{ kind: "line", x: "d", y: ["n"] }, "day or the month first", "d,n\n01/02/2027,1"],
    [{ kind: "bar", x: "n" }, "101 categories", numbered(101)],
    [{ kind: "histogram", x: "n", series: "m" }, "11 series", numbered(11)],
    [{ kind: "line", x: "n", y: ["m"] }, "10001 points", numbered(10_001)],
    [{}, "100001 rows", numbered(100_001)],
  ])("tells the model how to correct %j", async (input, message, content) => {
    await expect(run(input, content)).rejects.toThrow(message);
  });
});

describe("a shown table", () => {
  test("sorts numbers as numbers, with blanks last both ways", async () => {
    const { data } = await run({});
    expect(rowOrder(data, { column: data[1], direction: "ascending" })).toEqual([3, 1, 0, 2]);
    expect(rowOrder(data, { column: data[1], direction: "descending" })).toEqual([0, 1, 3, 2]);
  });

  test.each([
    ["=1+1", `"'=1+1"`],
    [" @SUM(A1)", `"' @SUM(A1)"`],
    ["-2+3", `"'-2+3"`],
    ["-1\n=2", `"'-1\n=2"`],
    ["a;=1", `"a;=1"`],
    ["-2.5", "-2.5"],
    ["-1e-7", "-1e-7"],
    ["+12%", "+12%"],
  ])("saves %j so that a spreadsheet runs nothing", (cell, saved) => {
    expect(toCsv([textColumn("=h", cell)], [0])).toBe(`\uFEFF"'=h"\r\n${saved}`);
  });

  test("links ids into Phoenix", () => {
    const id = (type: string) => btoa(`${type}:1`);
    const inUrl = (type: string) => encodeURIComponent(id(type));
    const cases = [
      ["Trace ID", "a".repeat(32), `/redirects/traces/${"a".repeat(32)}`],
      ["context.span_id", "b".repeat(16), `/redirects/spans/${"b".repeat(16)}`],
      ["session_id", "a/b?c", "/redirects/sessions/a%2Fb%3Fc"],
      ["project", "my shop", "/redirects/projects/my%20shop"],
      ["project", id("Project"), `/projects/${inUrl("Project")}`],
      ["dataset_id", id("Dataset"), `/datasets/${inUrl("Dataset")}`],
      ["id", id("Prompt"), `/prompts/${inUrl("Prompt")}`],
      ["id", id("Experiment"), `/datasets/${inUrl("Dataset")}/compare?experimentId=${inUrl("Experiment")}`],
      ["session_id", "..", undefined],
      ["checksum", "a".repeat(32), undefined],
    ] as const;
    const columns = cases.map(([name, cell]) => textColumn(name, cell));
    expect(columns.map((column) => pathOfCell(columns, column, 0))).toEqual(cases.map(([, , path]) => path));
  });
});
