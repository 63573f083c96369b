import { z } from "zod";
import type { Column } from "@/lib/table/column";

export const CHART_KINDS = ["bar", "stacked-bar", "line", "histogram", "scatter"] as const;

/** Under the workspace: copies of what was shown, so that a card outlasts changes to its file. */
export const SNAPSHOT_DIRECTORY = ".shown";

/** Names of columns. Several in `y` are one series each, and with none the rows are counted. */
const chartSchema = z.object({
  kind: z.enum(CHART_KINDS),
  x: z.string(),
  y: z.array(z.string()),
  series: z.string().optional(),
});

const cells = z.object({ name: z.string(), cells: z.array(z.string()) });

export const snapshotSchema: z.ZodType<Column[]> = z.array(
  z.union([
    cells.extend({ type: z.enum(["number", "date"]), values: z.array(z.number().nullable()) }),
    cells.extend({ type: z.literal("text"), reason: z.string(), resemblesValues: z.boolean().optional() }),
  ]),
);

export const showDetailsSchema = z.object({
  title: z.string(),
  /** Left out for a table. */
  chart: chartSchema.optional(),
  /** The columns, or the path of a workspace file that holds them as JSON. */
  data: z.union([z.string(), snapshotSchema]),
});

export type Chart = z.infer<typeof chartSchema>;
export type ShowDetails = z.infer<typeof showDetailsSchema>;
