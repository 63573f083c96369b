import { ok } from "node:assert/strict";
import { difference, isEqual, minBy } from "es-toolkit";

/** A figure counts only this near the start, so that an answer cannot pass by listing many. */
const OPENING_LENGTH = 240;

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const LINK_TARGET = /\]\((?:[^()"]|"(?:[^"\\]|\\.)*")*\)/g;
const IDS_DATES_AND_TIMES = /\b[\da-f]{16,}\b|\d{4}-\d\d-\d\d(T[\d:.]+Z?)?|\d\d?:\d\d(:\d\d)?/g;

/** The words that a reader sees. */
export function proseOf(answer: string): string {
  return answer.replace(LINK_TARGET, "").replace(/[*`[]/g, "").replaceAll("’", "'");
}

export function openingOf(answer: string): string {
  // To the end of the word, which may be a number.
  return new RegExp(`^.{0,${OPENING_LENGTH}}\\S*`, "s").exec(proseOf(answer).trim())?.[0] ?? "";
}

function figuresIn(text: string): number[] {
  const words = text.toLowerCase().replace(IDS_DATES_AND_TIMES, "");
  const digits = words.match(/(?<![\w.]|[a-z]-)\d+(,\d{3})*(\.\d+)?/g) ?? [];
  return [
    ...digits.map((figure) => Number(figure.replaceAll(",", ""))),
    ...NUMBER_WORDS.flatMap((word, value) => (new RegExp(`\\b${word}\\b`).test(words) ? [value] : [])),
  ];
}

export function opensWithFigure(answer: string, low: number, high = low): void {
  const isThere = figuresIn(openingOf(answer)).some((figure) => figure >= low && figure <= high);
  ok(isThere, `Does not open with ${low === high ? low : `a figure from ${low} to ${high}`}`);
}

/** In milliseconds or seconds, within 2%. */
export function opensWithDuration(answer: string, ms: number): void {
  const isNear = (figure: number): boolean => Math.abs(figure / ms - 1) <= 0.02;
  const isThere = figuresIn(openingOf(answer)).some((figure) => isNear(figure) || isNear(figure * 1000));
  ok(isThere, `Does not open with ${Math.round(ms)} ms`);
}

export function says(answer: string, what: string, ...patterns: RegExp[]): void {
  ok(
    patterns.every((pattern) => pattern.test(proseOf(answer))),
    `Does not say ${what}`,
  );
}

export function namesFirst(answer: string, right: string, candidates: string[]): void {
  const prose = proseOf(answer);
  const named = candidates.filter((name) => prose.includes(name));
  ok(minBy(named, (name) => prose.indexOf(name)) === right, `Does not name ${right} first`);
}

export function cites(answer: string, ...spanIds: string[]): void {
  ok(
    spanIds.some((id) => answer.includes(`/redirects/spans/${id}`)),
    "Does not cite the span that shows it",
  );
}

export function sameItems(what: string, found: readonly unknown[], wanted: readonly unknown[]): void {
  const [missing, extra] = [difference(wanted, found), difference(found, wanted)];
  ok(
    missing.length + extra.length === 0 && found.length === wanted.length,
    `${what}: ${found.length} for ${wanted.length}, with ${missing.length} missing and ${extra.length} wrong`,
  );
}

export function same(what: string, found: unknown, wanted: unknown): void {
  ok(isEqual(found, wanted), `${what}: ${JSON.stringify(found)}, not ${JSON.stringify(wanted)}`);
}
