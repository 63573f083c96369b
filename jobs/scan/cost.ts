import { sumBy, takeWhile } from "es-toolkit";
import { toProblem } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import { PhoenixClient } from "@/phoenix/client";
import type { Price } from "@/phoenix/prices";
import type { ScanDesk } from "./desk";
import { estimateTokens, type Inquiry, promptWriter } from "./prompt";
import { sampleOf } from "./sample";
import { loadSubjects } from "./subjects";
import type { Scan } from "./types";

/** The input tokens that a chat's scans may take, all together, before the user is asked. */
export const FREE_TOKENS = 100_000;

const MEASURED_SUBJECTS = 20;
const REPLY_TOKENS = 150;
/** What `themes` then takes to group one finding. */
const THEME_TOKENS = 100;

/** What one subject takes on average. Those that were answered before take nothing. */
export interface Rate {
  input: number;
  output: number;
  /** What the subjects are, in the singular. */
  noun: string;
}

export async function measureRate(
  desk: ScanDesk,
  inquiry: Inquiry & Pick<Scan, "temporary">,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<Rate> {
  const phoenix = new PhoenixClient(desk.host.phoenix(inquiry.phoenix), signal);
  const writePrompt = promptWriter(inquiry, desk.host);
  const sizes: number[] = [];
  let noun = "trace";
  try {
    for await (const loaded of loadSubjects(phoenix, sampleOf(ids, MEASURED_SUBJECTS, "estimate"))) {
      if ("unread" in loaded) {
        sizes.push(0);
        continue;
      }
      const { system, story, key } = await writePrompt(loaded);
      sizes.push((await desk.recall(key, inquiry.temporary)) ? 0 : estimateTokens(system + story) + THEME_TOKENS);
      noun = loaded.subject.kind ?? noun;
    }
  } catch (error) {
    // The scan will list the subject that Phoenix fails on, and its token limit stands in for what went unmeasured.
    if (toProblem(error).kind !== "phoenix-failed") throw error;
  }
  const mean = (tokensOf: (size: number) => number): number => sumBy(sizes, tokensOf) / Math.max(1, sizes.length);
  return { input: mean((size) => size), output: mean((size) => size && REPLY_TOKENS), noun };
}

/** What is left after the scans since the user last accepted a cost. `scans` are the chat's, newest first. */
export function freeTokensAfter(scans: readonly Scan[]): number {
  const unasked = takeWhile(scans, ({ accepted }) => !accepted);
  const taken = ({ status, estimate, usage }: Scan): number =>
    Math.max(estimate * Number(status !== "cancelled"), usage.input);
  return Math.max(0, FREE_TOKENS - sumBy(unasked, taken));
}

export function describeCost(count: number, rate: Rate, price: Price | undefined): string {
  const tokens = `about ${formatCount(Number((count * rate.input).toPrecision(2)))} input tokens`;
  if (!price) return tokens;
  const dollars = count * (rate.input * price.input + rate.output * price.output);
  return `${tokens} and ${dollars.toLocaleString("en", { style: "currency", currency: "USD", roundingMode: "ceil" })}`;
}
