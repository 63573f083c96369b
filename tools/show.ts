import { uniq } from "es-toolkit";
import { stringToUint8Array } from "uint8array-extras";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { interpretColumns } from "@/lib/table/column";
import { columnKey, type Table, TOTAL_LABEL } from "@/lib/table/table";
import { type Files, WORKSPACE_DIRECTORY } from "@/shell/types";
import { CHART_KINDS, type Chart, type ShowDetails, SNAPSHOT_DIRECTORY } from "./show/details";
import { isBars, pointsOf } from "./show/points";
import type { ClientTool } from "./tool";

const MAX_ROWS = 100_000;
/** Past this many characters, the data goes into a file and not into the message. */
const MAX_INLINE_LENGTH = 8000;
/** The copy has to cross one extension message, in base64. */
const MAX_SNAPSHOT_BYTES = 40 * 1024 * 1024;
const MAX_LISTED_NAMES = 30;

const inputSchema = z.object({
  title: z.string(),
  kind: z.enum(["table", ...CHART_KINDS]),
  file: z.string().optional().describe("Workspace CSV, TSV, JSON or JSONL"),
  csv: z.string().optional().describe("Or a few rows inline"),
  x: z.string().optional().describe("Column"),
  y: z.array(z.string()).optional().describe("Numeric columns; omit to count rows"),
  series: z.string().optional().describe("Column to color by"),
});

export type ShowInput = z.infer<typeof inputSchema>;

export const show: ClientTool<ShowInput, ShowDetails> = {
  description:
    "Shows the user a chart or sortable table. Aggregate first: one row per bar. " +
    "Columns trace_id, span_id, session_id, project and node ids become links. Don't repeat the data in text.",
  inputSchema,
  repeatable: true,
  async run(input, context) {
    const { readTableFile } = await import("@/lib/table-file");
    const table = readTableFile(input.file || "csv", sourceOf(input, context.files()));
    const rows = table.rows.length;
    if (rows > MAX_ROWS) throw new PerchError("invalid", `${rows} rows is over ${MAX_ROWS}. Filter or aggregate them.`);

    const chart = chartOf(input, table);
    const charted = chart ? withoutTotal(table, chart) : table;
    const columns = interpretColumns(charted, chart ? columnsFor(chart, table) : table.columns);
    const drawn = chart ? uniq(pointsOf(chart, columns).map(({ row }) => row)).length : rows;

    const json = JSON.stringify(columns);
    if (stringToUint8Array(json).length > MAX_SNAPSHOT_BYTES) {
      throw new PerchError("invalid", "That is too much to show. Keep fewer rows or columns.");
    }
    const data = json.length > MAX_INLINE_LENGTH ? await context.saveFile(SNAPSHOT_DIRECTORY, "json", json) : columns;
    context.showDetails({ title: input.title, chart, data });
    const blank = charted.rows.length - drawn;
    return [
      `Shown: ${drawn} rows.`,
      ...(blank > 0 ? [`Left out ${blank} with no value.`] : []),
      ...(charted === table ? [] : ["Left out the total in the last row."]),
    ].join(" ");
  },
};

const listed = (names: string[]): string =>
  names.slice(0, MAX_LISTED_NAMES).join(", ") + (names.length > MAX_LISTED_NAMES ? ", …" : "");

function sourceOf({ file, csv }: ShowInput, files: Files): Uint8Array {
  if (csv && !file) return stringToUint8Array(csv);
  if (csv || !file) throw new PerchError("invalid", "Give either file or csv.");
  const root = `${WORKSPACE_DIRECTORY}/`;
  const bytes = files.get(root + file.replace(root, "").replace(/^(\.|~\/workspace)\//, ""));
  if (bytes) return bytes;
  const names = [...files.keys()]
    .filter((path) => path.startsWith(root) && !path.startsWith(root + SNAPSHOT_DIRECTORY))
    .map((path) => path.slice(root.length));
  throw new PerchError(
    "not-found",
    `${file} is not in ${WORKSPACE_DIRECTORY}, which has: ${listed(names) || "nothing"}.`,
  );
}

function chartOf({ kind, x, y = [], series }: ShowInput, { columns }: Table): Chart | undefined {
  if (kind === "table") return undefined;
  const find = (name: string): string => {
    const matches = columns.includes(name) ? [name] : columns.filter((other) => columnKey(other) === columnKey(name));
    if (matches.length === 1 && matches[0]) return matches[0];
    throw new PerchError("invalid", `There is no column "${name}". The columns are: ${listed(columns)}.`);
  };
  if (!x) throw new PerchError("invalid", `A chart needs x. The columns are: ${listed(columns)}.`);
  return { kind, x: find(x), y: uniq(y.map(find)), series: series ? find(series) : undefined };
}

/** A spreadsheet's closing total is no observation. Only as a bar of its own, under its name, is it harmless. */
function withoutTotal(table: Table, chart: Chart): Table {
  const label = table.rows.at(-1)?.find((cell) => cell.trim()) ?? "";
  const isTotal = TOTAL_LABEL.test(label.trim());
  const isRepeated = table.rows.slice(0, -1).some((row) => row.includes(label));
  const isOwnBar = isBars(chart) && chart.y.length > 0;
  return isTotal && !isRepeated && !isOwnBar ? { ...table, rows: table.rows.slice(0, -1) } : table;
}

/** A chart keeps what it draws, and the ids that let its table view link into Phoenix. */
function columnsFor({ x, y, series }: Chart, table: Table): string[] {
  const ids = table.columns.filter((name) => /(id|^trace|^span|^session|^project)$/.test(columnKey(name)));
  return uniq([x, ...(series ? [series] : []), ...y, ...ids]);
}
