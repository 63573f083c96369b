import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Reply } from "@/scripts/manual/reply";
import type { SideName } from "./sides";
import { type Task, TIME_RANGE_LOST } from "./tasks";

const call = z.object({ name: z.string(), input: z.looseObject({}) });
const replySchema = z.object({ text: z.string(), calls: z.array(call) });
const scriptsSchema = z.record(z.string(), z.array(replySchema));

const fileOf = (side: SideName): string => path.join(import.meta.dirname, "scripts", `${side}.json`);

/** The replies of each task, by its name. */
export function readScripts(side: SideName): Record<string, Reply[]> {
  return scriptsSchema.parse(JSON.parse(readFileSync(fileOf(side), "utf8")));
}

export function saveScript(side: SideName, task: Task, replies: Reply[]): void {
  writeFileSync(fileOf(side), `${JSON.stringify({ ...readScripts(side), [task.name]: replies }, null, 2)}\n`);
}

/** A run counts only if it is right. PXI is let off the time range, which it loses while reporting success. */
export function counts(side: SideName, faults: string[]): boolean {
  return faults.every((fault) => side === "pxi" && fault === TIME_RANGE_LOST);
}
