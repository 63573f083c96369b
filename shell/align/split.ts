import { sortBy, uniq } from "es-toolkit";
import { digestOf } from "@/lib/digest";
import type { Output } from "@/phoenix/evaluators";
import { UsageError } from "@/shell/command";
import type { Case } from "./labels";

export interface SettledCase extends Case {
  /** The people's label, as the judge spells it. */
  label: string;
}

const plain = (label: string): string => label.trim().toLowerCase();

/** Reads people's labels as the judge's: by `--map`, by name in any letter case, or by score. A tie settles nothing. */
export function settleLabels(cases: Case[], { values = [] }: Output, map = ""): SettledCase[] {
  const renames = new Map(map.split(",").map((entry) => entry.split("=").map(plain) as [string, string]));
  const read = (vote: string): string | undefined => {
    const wanted = renames.get(plain(vote)) ?? plain(vote);
    const [scored, another] = values.filter(({ score }) => score === Number(wanted));
    return (values.find(({ label }) => plain(label) === wanted) ?? (another ? undefined : scored))?.label;
  };
  const unknown = uniq(cases.flatMap(({ votes }) => votes.map(plain))).filter((vote) => read(vote) === undefined);
  if (unknown.length > 0) {
    const known = values.map(({ label }) => label).join(", ");
    const problem = `people used ${unknown.slice(0, 10).join(", ")}, and the judge has only ${known}.`;
    throw new UsageError(`${problem} Pair them up: --map THEIRS=JUDGES,THEIRS=JUDGES`);
  }
  return cases.flatMap((one) => {
    const [top, next] = [...Map.groupBy(one.votes, read)].sort(([, a], [, b]) => b.length - a.length);
    return top?.[0] === undefined || top[1].length === next?.[1].length ? [] : [{ ...one, label: top[0] }];
  });
}

const HELD_OUT_NAME = /(^|[^a-z])(test|held.?out|hold.?out)($|[^a-z])/i;

export interface Sides {
  tuning: SettledCase[];
  heldOut: SettledCase[];
  /** How they were told apart. */
  rule: string;
}

/**
 * By the dataset's own held-out split, or else by a hash, so that a case never changes sides as labels are added.
 * Each side is in hash order, so that its first cases are a fair sample.
 */
export async function splitCases(cases: SettledCase[]): Promise<Sides> {
  const hashed = await Promise.all(cases.map(async (one) => ({ one, digest: await digestOf(one.group) })));
  const names = uniq(cases.flatMap(({ splits = [] }) => splits)).filter((name) => HELD_OUT_NAME.test(name));
  const isInSplit = ({ splits = [] }: Case): boolean => splits.some((name) => names.includes(name));
  const heldGroups = new Set(cases.filter(isInSplit).map(({ group }) => group));
  const sides: Sides = {
    tuning: [],
    heldOut: [],
    rule: names.length > 0 ? `split "${names.join('", "')}" is held out` : "half are held out, by hash",
  };
  for (const { one, digest } of sortBy(hashed, ["digest"])) {
    const isHeldOut = names.length > 0 ? heldGroups.has(one.group) : /[0-7]$/.test(digest);
    sides[isHeldOut ? "heldOut" : "tuning"].push(one);
  }
  return sides;
}
