import { attempt, isPlainObject, uniq } from "es-toolkit";
import { z } from "zod";
import { refuse } from "@/changes/refuse";
import { columnKey, TOTAL_LABEL } from "@/lib/table/table";
import type { ExampleContent } from "@/phoenix/datasets";

export type Row = Record<string, unknown>;

const PARTS = ["input", "output", "metadata"] as const;
const ROLES = [...PARTS, "split"] as const;

const names = z.union([z.string().transform((name) => [name]), z.array(z.string())]).optional();

export const columnsSchema = z.strictObject({ input: names, output: names, metadata: names, split: names });

/** Where a column goes, and under which key. */
export interface Placement {
  column: string;
  role: (typeof ROLES)[number] | "source";
  key: string;
}

const USUAL_NAMES = {
  source: /^(span|trace)id$/,
  input: /^(user)?(inputs?|question|query|prompt|messages?|contexts?|text|instruction|request)$/,
  output:
    /^(outputs?|answer|response|completion|label|target|groundtruth|(expected|reference|gold|golden|ideal|correct).*)$/,
  metadata: /^(metadata|id|exampleid|notes?|comments?|tags?)$/,
  split: /^splits?$/,
};

/** A spreadsheet's `Expected Answer` becomes a name that a template can use. `orderId` is one already. */
function keyOf(column: string): string {
  const name = column.normalize().trim();
  return /^\p{Ll}\S*$/u.test(name) ? name : name.toLowerCase().replace(/\s+/g, "_");
}

function placeByName(column: string): Placement | undefined {
  const key = keyOf(column);
  const prefixed = PARTS.find((part) => key.startsWith(`${part}.`));
  if (prefixed) return { column, role: prefixed, key: key.slice(prefixed.length + 1) };
  const role = (["source", ...ROLES] as const).find(
    (role) => USUAL_NAMES[role].test(columnKey(column)) || key.startsWith(`${role}_`),
  );
  return role && (role !== "source" || key.endsWith("id")) ? { column, role, key } : undefined;
}

/** Columns go where `chosen` says, or else where their names suggest. The rest are metadata, or the input if nothing else is. */
export function placeColumns(rows: Row[], chosen: z.infer<typeof columnsSchema> = {}): Placement[] {
  const columns = uniq(rows.flatMap(Object.keys));
  const picked = ROLES.flatMap((role) =>
    (chosen[role] ?? []).map((name): Placement => {
      const column = columns.includes(name) ? name : columns.find((column) => columnKey(column) === columnKey(name));
      return {
        column: column ?? refuse(`There is no column "${name}". There are: ${columns.join(", ")}.`),
        role,
        key: keyOf(name),
      };
    }),
  );
  const others = columns.filter((column) => !picked.some((placed) => placed.column === column));
  const guessed = others
    .map(placeByName)
    .map((placed) =>
      placed && placed.role !== "source" && chosen[placed.role]
        ? { ...placed, role: "metadata" as const, key: keyOf(placed.column) }
        : placed,
    );
  const hasInput = [...picked, ...guessed].some((placed) => placed?.role === "input" || placed?.role === "source");
  const placements = [
    ...picked,
    ...others.map(
      (column, index): Placement =>
        guessed[index] ?? { column, role: hasInput ? "metadata" : "input", key: keyOf(column) },
    ),
  ];
  const taken = new Map<string, string>();
  for (const { column, role, key } of placements) {
    const other = taken.get(`${role}.${key}`);
    if (other) refuse(`The columns "${other}" and "${column}" would both be ${role}.${key}. Rename one.`);
    taken.set(`${role}.${key}`, column);
  }
  return placements;
}

/** The column `input` can hold the whole input as an object, which a CSV has as JSON. */
function entriesOf({ role, key }: Placement, value: unknown): [string, unknown][] {
  if (key.replace(/s$/, "") !== role) return [[key, value]];
  const [, whole] = typeof value === "string" ? attempt(() => JSON.parse(value)) : [null, value];
  return isPlainObject(whole) ? Object.entries(whole) : value === null || value === "" ? [] : [[key, value]];
}

/** `source` is the row's span id or, failing that, its trace id. */
export function readRow(row: Row, placements: Placement[]): ExampleContent & { splits: string[]; source?: string } {
  const placed = (role: Placement["role"]): Placement[] =>
    placements.filter((at) => at.role === role && row[at.column] !== undefined);
  const part = (role: Placement["role"]): Row =>
    Object.fromEntries(placed(role).flatMap((at) => entriesOf(at, row[at.column])));
  const texts = (columns: Placement[]): string[] =>
    columns
      .flatMap(({ column }) => row[column] ?? [])
      .map((value) => String(value).trim())
      .filter(Boolean);
  const [source] = texts(placed("source").toSorted((a, b) => a.key.localeCompare(b.key)));
  const isBlank = placed("input").every(({ column }) => typeof row[column] === "string" && !row[column].trim());
  return {
    input: isBlank ? {} : part("input"),
    output: part("output"),
    metadata: part("metadata"),
    splits: uniq(texts(placed("split"))).sort(),
    source,
  };
}

const FIGURE = /^[^\p{L}]*$/u;

/** A spreadsheet's closing row: the word, and otherwise only figures and blanks. */
export function isTotalRow(row: Row): boolean {
  const cells = Object.values(row).map((cell) => (typeof cell === "string" ? cell.trim() : JSON.stringify(cell)));
  const [first = "", ...rest] = cells.filter(Boolean);
  return cells.length > 1 && TOTAL_LABEL.test(first) && rest.every((cell) => FIGURE.test(cell));
}
