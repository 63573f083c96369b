import type { PageContext } from "./context";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: 24 * HOUR };

export function toIsoTime(time: string | number | Date | null | undefined): string | undefined {
  return new Date(time ?? Number.NaN).toJSON() ?? undefined;
}

/** Phoenix rounds the start of a live range down: to the minute up to an hour, beyond that to the hour. */
function startOfLiveRange(key: string, now: Date): string | undefined {
  const [, count, unit = ""] = /^([1-9]\d*)([mhd])$/.exec(key) ?? [];
  const length = Number(count) * (UNITS[unit] ?? Number.NaN);
  const start = new Date(now.getTime() - length);
  start.setMinutes(length > HOUR ? 0 : start.getMinutes(), 0, 0);
  return toIsoTime(start);
}

/** A range that is open at the start begins with the epoch. */
export function fixedTimeRange(start: string | undefined, end: string | undefined): PageContext["timeRange"] {
  return start || end ? { start: start ?? new Date(0).toISOString(), ...(end && { end }) } : undefined;
}

export function timeRangeFromUrl(query: URLSearchParams, now: Date): PageContext["timeRange"] {
  const key = query.get("timeRangeKey") ?? "";
  const start = startOfLiveRange(key, now);
  if (start) return { key, start };
  return fixedTimeRange(toIsoTime(query.get("timeRangeStart")), toIsoTime(query.get("timeRangeEnd")));
}

const RANGE_PARAMETERS = ["timeRangeKey", "timeRangeStart", "timeRangeEnd"];

/** A project's page whose address names no range would fall back to the default, and lose the user's. */
export function withTimeRangeOf(current: string, next: string): string {
  const [from, to] = [new URL(current), new URL(next)];
  if (!to.pathname.includes("/projects/") || RANGE_PARAMETERS.some((name) => to.searchParams.has(name))) return next;
  for (const [name, value] of from.searchParams) if (RANGE_PARAMETERS.includes(name)) to.searchParams.set(name, value);
  return to.href;
}
