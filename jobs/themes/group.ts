import { chunk, clamp } from "es-toolkit";
import type { ReadFinding, Scan } from "@/jobs/scan/types";
import { PerchError } from "@/lib/problem";
import { spread } from "@/lib/spread";
import { clip, oneLine } from "@/lib/text";
import { listFindings, namingPrompt, placingPrompt, REASON_LENGTH, readPlaces, readThemes } from "./prompts";
import { type Grouping, OTHER } from "./types";

const MAX_THEMES = 20;
const FIRST_THEMES = 10;
const LATER_THEMES = 5;
const NAMING_SAMPLE = 150;
/** In a longer list, models lose their place. */
const BATCH_SIZE = 50;
const BATCHES_AT_ONCE = 6;
/** Fewer findings that fit no theme are not worth a search for more themes. */
const FEWEST_LEFT_OVER = 3;

export interface GroupingJob {
  scan: Scan;
  members: readonly ReadFinding[];
  /** What is decided already. Only findings that it has not placed cost anything. */
  start: Grouping;
  ask(system: string, text: string): Promise<string>;
  /** Called as the work goes on, so that a call that is cut off loses little. */
  save(grouping: Grouping): Promise<void>;
}

/** The model names themes from a sample, then places each finding by number. What fits none gets one more round. */
export async function groupFindings({ scan, members, start, ask, save }: GroupingJob): Promise<void> {
  const themes = [...start.themes];
  const placed = new Map(start.placed);
  const store = (): Promise<void> => save({ ...start, themes, placed: [...placed] });
  // At about three characters a token, the findings fill a third of a small model's context.
  const fitting = (most: number): number => clamp(Math.floor(scan.model.contextTokens / REASON_LENGTH), 1, most);

  async function nameThemes(findings: readonly ReadFinding[], wanted: number): Promise<boolean> {
    const most = Math.min(wanted, MAX_THEMES - themes.length);
    if (most === 0) return false;
    const sample = spread(findings, fitting(NAMING_SAMPLE));
    const reply = await ask(namingPrompt(scan.question, themes, most), listFindings(sample));
    const named = readThemes(reply, themes).slice(0, most);
    if (named.length + themes.length === 0 && !/^\W*none\b/i.test(reply)) throw unusable(reply);
    themes.push(...named);
    return named.length > 0;
  }

  async function placeBatch(batch: readonly ReadFinding[], isRetry = false): Promise<void> {
    const reply = await ask(placingPrompt(scan.question, themes), listFindings(batch));
    const places = readPlaces(reply, themes.length);
    const skipped = batch.filter((_finding, index) => !places.has(index + 1));
    if (isRetry && skipped.length === batch.length && batch.length >= FEWEST_LEFT_OVER) throw unusable(reply);
    for (const [index, { id }] of batch.entries()) {
      const place = places.get(index + 1);
      if (place !== undefined || isRetry) placed.set(id, place ?? OTHER);
    }
    if (skipped.length > 0 && !isRetry) await placeBatch(skipped, true);
  }

  async function place(findings: readonly ReadFinding[]): Promise<void> {
    for (const batches of chunk(chunk(findings, fitting(BATCH_SIZE)), BATCHES_AT_ONCE)) {
      const outcomes = await Promise.allSettled(batches.map((batch) => placeBatch(batch)));
      await store();
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    }
  }

  const pending = members.filter(({ id }) => !placed.has(id));
  if (pending.length === 0) return store();
  const isFirst = themes.length === 0;
  if (isFirst && !(await nameThemes(pending, FIRST_THEMES))) {
    for (const { id } of pending) placed.set(id, OTHER);
    return store();
  }
  await place(pending);

  const leftOver = pending.filter(({ id }) => placed.get(id) === OTHER);
  const wereAllSeen = isFirst && pending.length <= fitting(NAMING_SAMPLE);
  if (wereAllSeen || leftOver.length < FEWEST_LEFT_OVER || !(await nameThemes(leftOver, LATER_THEMES))) return;
  for (const { id } of leftOver) placed.delete(id);
  await place(leftOver);
}

function unusable(reply: string): PerchError {
  return new PerchError(
    "provider-failed",
    `the scan's model did not answer in the form asked for, but with "${clip(oneLine(reply), 100)}". Run themes again: it goes on from here.`,
  );
}
