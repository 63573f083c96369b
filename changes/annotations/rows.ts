import { mapKeys, omitBy } from "es-toolkit";
import { z } from "zod";
import { checkRows, locateRows } from "@/changes/rows";
import { columnKey } from "@/lib/table/table";
import type { PhoenixClient } from "@/phoenix/client";
import type { Target } from "@/phoenix/targets";

const id = z.string().trim().optional();

/** A CSV's cells are text. `1,234` could be either of two numbers, so it stays text and is refused. */
export function numeric<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<Schema> {
  const toNumber = (value: unknown): unknown =>
    typeof value === "string" && /^-?(\d+|\d*\.\d+|0,\d+|\d+,(\d{1,2}|\d{4,}))$/.test(value.trim())
      ? Number(value.replace(",", "."))
      : value;
  return z.preprocess(toNumber, schema);
}

export const documentSchema = numeric(z.int().min(0)).optional();

const idFields = { spanid: id, traceid: id, sessionid: id, id: z.coerce.string().optional() };

/** Rows as `spans`, `traces` or a CSV give them: any spelling of a column, empty cells, and other columns too. Or bare ids. */
export function rowsSchema<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodArray<z.ZodPreprocess<z.ZodObject<typeof idFields & Shape>>> {
  const tidy = (row: unknown): unknown =>
    typeof row === "object" && row !== null
      ? mapKeys(
          omitBy(row as Record<string, unknown>, (value) => value === null || value === ""),
          (_, key) => columnKey(String(key)),
        )
      : { id: row };
  return z
    .array(z.preprocess(tidy, z.object({ ...idFields, ...shape })))
    .min(1, "There are no rows. Pipe them in, or list them");
}

export const onSchema = z.enum(["span", "trace", "session"]).optional();

export const ROWS_HELP = `A row is an id (hex, node or session), or has span_id, trace_id or session_id, as spans and traces print them.
"on": span|trace|session picks among a row's ids; by default the narrowest.`;

export async function targetsOf(
  phoenix: PhoenixClient,
  rows: z.infer<z.ZodObject<typeof idFields>>[],
  on: z.infer<typeof onSchema>,
): Promise<Target[]> {
  const ids = rows.map((row) => (on && row[`${on}id`]) ?? row.spanid ?? row.traceid ?? row.sessionid ?? row.id);
  checkRows(ids, (id) => !id && "it has no span_id, trace_id or session_id.");
  const targets = ((await locateRows(phoenix, ids)) as Target[]).map(
    (target): Target =>
      on === "trace" && target.trace ? { type: on, ...target.trace, projectId: target.projectId } : target,
  );
  checkRows(targets, ({ type, key }) => on && type !== on && `${key} is a ${type}. Give a ${on}_id.`);
  return targets;
}
