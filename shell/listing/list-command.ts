import { uniq } from "es-toolkit";
import { megabytes } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import {
  compareRows,
  type Lister,
  type ListRequest,
  type Order,
  type Row,
  type Selection,
} from "@/phoenix/listing/selection";
import { parseCount } from "@/shell/arguments";
import { type Command, defineCommand, jsonLines, lines, UsageError } from "@/shell/command";
import { MAX_RESULT_BYTES } from "@/shell/limits";
import { resolveScope, SCOPE_FLAGS } from "./scope";

export interface Listing {
  on: "spans" | "traces";
  lister(phoenix: PhoenixClient): Lister;
  fields: string[];
  defaultFields: string[];
  /** Whether a dotted name is an attribute's. */
  hasAttributes: boolean;
  /** The filter language, and examples. */
  details: string;
  /** A hint for a valid filter that matched nothing. */
  explainNoMatch?(filter: string): string | undefined;
}

const PROJECT = "project";

function checkField(name: string, listing: Listing): string {
  if (name === PROJECT || listing.fields.includes(name) || (listing.hasAttributes && name.includes("."))) return name;
  const attributes = listing.hasAttributes ? ", and attributes by their path, such as attributes.NAME" : "";
  throw new UsageError(
    `there is no field "${name}". The fields are ${[...listing.fields, PROJECT].join(", ")}${attributes}.`,
  );
}

function parseFields(text: string, defaults: string[], listing: Listing): string[] {
  const names = (text.match(/[^\s,+]+/g) ?? []).map((name) => checkField(name, listing));
  return uniq(text.trim().startsWith("+") || names.length === 0 ? [...defaults, ...names] : names);
}

function parseOrder(text: string, listing: Listing): Order {
  const [, field = text, direction] = /^-?([^\s:]+)(?:[\s:]+(asc|desc))?$/i.exec(text.trim()) ?? [];
  return { field: checkField(field, listing), descending: direction?.toLowerCase() !== "asc" };
}

async function collectRows(lister: Lister, selections: Selection[], request: ListRequest): Promise<Row[]> {
  const { fields, order, limit } = request;
  const toFetch = uniq([...fields, order.field, "trace_id"]).filter((name) => name !== PROJECT);
  let rows: Row[] = [];
  let size = 0;
  const firstRows = (): Row[] => rows.sort(compareRows(order)).slice(0, limit);
  for (const selection of selections) {
    for await (const batch of lister.list(selection, { ...request, fields: toFetch })) {
      rows.push(...batch.map((row) => ({ ...row, [PROJECT]: selection.project.name })));
      size += JSON.stringify(batch).length;
      if (limit && size > MAX_RESULT_BYTES) {
        rows = firstRows();
        size = JSON.stringify(rows).length;
      }
      if (size > MAX_RESULT_BYTES) {
        throw new PerchError(
          "invalid",
          `the result is over ${megabytes(MAX_RESULT_BYTES)}. Narrow it with --fields, --filter, --since or --limit, or aggregate with phoenix-sql.`,
        );
      }
    }
  }
  return firstRows().map((row) => Object.fromEntries(fields.map((name) => [name, row[name]])));
}

/** What `spans` and `traces` share: their flags, the page's defaults, sorting and output. */
export function defineListCommand(listing: Listing): Command {
  const { on, defaultFields } = listing;
  const otherFields = [...listing.fields.filter((name) => !defaultFields.includes(name)), PROJECT];
  return defineCommand({
    summary: `Prints ${on} as JSON Lines: every match, newest first. The project, time range and filter default to the page's.`,
    usage: "[options]",
    flags: {
      ...SCOPE_FLAGS,
      fields: { value: "A,B", help: "These fields only; +A,B adds to the default ones" },
      sort: { value: "FIELD", help: "Largest first, over all matches; FIELD:asc for smallest first" },
      limit: { short: "n", value: "N", help: "The first N after sorting" },
      count: { help: "Print only the number of matches" },
    },
    details: `Default fields: ${defaultFields.join(" ")}\nOthers: ${otherFields.join(" ")}\n${listing.details}`,
    async run({ args: [stray], flags }, context) {
      if (stray !== undefined)
        throw new UsageError(
          `"${stray}" belongs to no option. Name a project with --project, and put a --filter in quotes.`,
        );
      const order = parseOrder(flags.sort ?? "start_time", listing);
      const limit = flags.limit === undefined ? undefined : parseCount("--limit", flags.limit);
      const { selections, isEveryProject } = await resolveScope(on, flags, context);
      const defaults = uniq([...(isEveryProject ? [PROJECT] : []), ...defaultFields, order.field]);
      const fields = parseFields(flags.fields ?? "", defaults, listing);
      const lister = listing.lister(context.phoenix);

      const rows = flags.count ? [] : await collectRows(lister, selections, { fields, order, limit });
      let count = rows.length;
      if (flags.count) for (const selection of selections) count += await lister.count(selection);
      const hint = count === 0 && flags.filter && listing.explainNoMatch?.(flags.filter);
      if (hint) context.warn(hint);
      return flags.count ? lines([String(count)]) : jsonLines(rows);
    },
  });
}
