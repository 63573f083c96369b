import { z } from "zod";
import type { ScanCalls } from "@/jobs/scan/types";

/** The name under which a scan stores its grouping. */
export const GROUPING = "themes";

/** The number of the findings that fit no theme. Themes count from 1. */
export const OTHER = 0;

const themeSchema = z.object({ name: z.string(), description: z.string() });

export type Theme = z.infer<typeof themeSchema>;

/** All that the model decided. Counts are never stored: they follow from this and the findings as they now stand. */
export const groupingSchema = z.object({
  /** Only ever appended to, so a theme keeps its number, also in a saved scan's later runs. */
  themes: z.array(themeSchema),
  /** Each finding's id and its theme's number. */
  placed: z.array(z.tuple([z.string(), z.number()])),
  /** The findings that a pipe picked, where those are not the usual ones. */
  picked: z.array(z.string()).optional(),
});

export type Grouping = z.infer<typeof groupingSchema>;

/** What the shell and the views both offer. */
export type ScanReader = Pick<ScanCalls, "readScan" | "readScanExtra" | "listScans">;
