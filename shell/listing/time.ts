import { casual, GB } from "chrono-node/en";
import { UsageError } from "@/shell/command";

const UNITS: [pattern: RegExp, seconds: number][] = [
  [/^s(ec(ond)?s?)?$/, 1],
  [/^m(in(ute)?s?)?$/, 60],
  [/^h((ou)?rs?)?$/, 3600],
  [/^d(ays?)?$/, 86_400],
  [/^w((ee)?ks?)?$/, 7 * 86_400],
  [/^mo(nths?)?$/, 30 * 86_400],
  [/^y((ea)?rs?)?$/, 365 * 86_400],
];

const DURATION_PART = /(\d+(?:\.\d+)?)\s*([a-z]+)\s*/g;
const MAX_LENGTH = 80;

/** In milliseconds, or NaN. */
function parseDuration(text: string): number {
  const bare = text.toLowerCase().replace(/^(last |past |now ?- ?|-)| ago$/g, "");
  if (!bare || bare.replace(DURATION_PART, "")) return Number.NaN;
  const parts = [...bare.matchAll(DURATION_PART)];
  return parts.reduce(
    (sum, [, count, unit = ""]) =>
      sum + Number(count) * Number(UNITS.find(([pattern]) => pattern.test(unit))?.[1]) * 1000,
    0,
  );
}

function parseDate(flag: string, text: string, now: Date): Date | undefined {
  const [, first, separator, second] = /^(\d\d?)([./-])(\d\d?)\b/.exec(text) ?? [];
  if (
    separator &&
    separator !== "." &&
    Number(first) <= 12 &&
    Number(second) <= 12 &&
    Number(first) !== Number(second)
  ) {
    throw new UsageError(`${flag} "${text}" could have the day or the month first. Write it as YYYY-MM-DD.`);
  }
  const [result] = (separator === "." ? GB : casual).parse(text, now);
  if (result?.text !== text || result.end) return undefined;
  const { start } = result;
  const date = start.date();
  const isRelative = [...start.tags()].some((tag) => /relativeDate/i.test(tag));
  if (!start.isCertain("hour") && !isRelative) date.setHours(0, 0, 0, 0);
  // Traces lie in the past: what the text leaves open is filled in backwards.
  if (date > now && !start.isCertain("year")) {
    if (start.isCertain("month")) date.setFullYear(date.getFullYear() - 1);
    else if (start.isCertain("weekday")) date.setDate(date.getDate() - 7);
  }
  return date;
}

/** A duration before now, or a date as people write it, in local time unless it names a zone. Returns ISO. */
export function parseTime(flag: string, typed: string, now = new Date()): string {
  // Phoenix and Python write microseconds.
  const text = typed.trim().replace(/(:\d\d\.\d{3})\d+/, "$1");
  const readings = [
    () => (/^\d{10}(\d{3})?$/.test(text) ? new Date(Number(text.padEnd(13, "0"))) : undefined),
    () => new Date(now.getTime() - parseDuration(text)),
    () => parseDate(flag, text, now),
  ];
  for (const read of text.length <= MAX_LENGTH ? readings : []) {
    const time = read()?.toJSON();
    if (time) return time;
  }
  throw new UsageError(
    `${flag} "${typed}" is not a time. Write a duration (90m, 3h, 7d) or a date (2026-01-31, 2026-01-31T14:00Z, yesterday).`,
  );
}
