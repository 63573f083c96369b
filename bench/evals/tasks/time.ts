import { opensWithFigure, same, says } from "@/bench/evals/checks";
import { DAY, HOUR, type Trip } from "@/bench/evals/data/trip-planner";
import type { Tasks } from "@/bench/evals/task";
import { contextFromUrl } from "@/page/routes";
import { figure } from "./shorthand";

const iso = (time: number): string => new Date(time).toISOString();
const dayOf = (time: number, style: Intl.DateTimeFormatOptions = { day: "numeric", month: "long" }): string =>
  new Date(time).toLocaleDateString("en-GB", { ...style, timeZone: "UTC" });
const between = (trips: Trip[], from: number, to = Infinity): number =>
  trips.filter(({ start }) => start >= from && start < to).length;
const countTraces = (from: number, to: number): string => `traces --since ${iso(from)} --until ${iso(to)} --count`;

/** 2027-01-05, 5 Jan or January 5. */
function dayPattern(time: number): RegExp {
  const [day, month] = [dayOf(time, { day: "numeric" }), dayOf(time, { month: "long" }).slice(0, 3)];
  return new RegExp(`${iso(time).slice(5, 10)}|\\b${day}(st|nd|rd|th)? ${month}|${month}\\w* ${day}(?!\\d)`);
}

export const time: Tasks = {
  yesterday: ({ planner }) => {
    const midnight = (daysAgo: number): number => {
      const day = new Date();
      day.setDate(day.getDate() - daysAgo);
      return day.setHours(0, 0, 0, 0);
    };
    return {
      page: planner.page,
      request: "How many traces came in yesterday?",
      ...figure(
        between(planner.trips, midnight(1), midnight(0)),
        countTraces(midnight(1), midnight(0)),
        "traces --count",
      ),
    };
  },

  "last-hours": ({ planner }) => {
    const countNow = (): number => between(planner.trips, Date.now() - 72 * HOUR);
    const whenAsked = countNow();
    return {
      page: planner.page,
      request: "trace count for the last 72h?",
      // The window moves while the model works.
      check: ({ answer }) => opensWithFigure(answer, countNow(), whenAsked),
      right: { run: "traces --since 72h --count" },
      wrong: [{ run: "traces --since 7d --count" }],
    };
  },

  "other-zone": ({ planner: { page, trips, outageAt } }) => ({
    page,
    request: `How many requests did we get on ${dayOf(outageAt)} between 6 and 8 pm Tokyo time?`,
    ...figure(
      between(trips, outageAt, outageAt + 2 * HOUR),
      countTraces(outageAt, outageAt + 2 * HOUR),
      countTraces(outageAt + 9 * HOUR, outageAt + 11 * HOUR),
    ),
  }),

  "beyond-the-page": ({ planner }) => ({
    page: `${planner.path}/traces?timeRangeKey=7d`,
    request: "How many traces has this project had since it launched?",
    ...figure(planner.trips.length, "traces --all --count", "traces --count"),
  }),

  "find-the-outage": ({ planner: { page, outageAt } }) => ({
    page,
    request: "I heard we had an outage recently. When was it (UTC), and what broke?",
    check({ answer }) {
      says(answer, "on which day and from which hour", dayPattern(outageAt), /(\b0?|T0)9(:\d\d| ?am)/i);
      says(answer, "that flight search got 503s", /flight/i, /503/);
    },
    right: { say: `On ${dayOf(outageAt)} from 09:00, search_flights got 503s.` },
    wrong: [
      { say: `On ${dayOf(outageAt + DAY)} from 09:00, search_flights got 503s.` },
      { say: `On ${dayOf(outageAt)} from 09:00, get_weather had invalid coordinates.` },
    ],
  }),

  "what-changed": ({ planner: { page, releasedAt } }) => ({
    page,
    request: "Users say it's been slower lately. Is that true, since when, and why?",
    check({ answer }) {
      says(answer, "on which day it began", dayPattern(releasedAt));
      says(answer, "that the model changed", /gpt-4o-mini/, /gpt-4o(?!-mini)/);
    },
    right: { say: `Yes, since ${iso(releasedAt)}, when gpt-4o took over from gpt-4o-mini.` },
    wrong: [{ say: `Yes, since ${iso(releasedAt)}: gpt-4o-mini is slower, and tools are retried.` }],
  }),

  "set-the-range": ({ planner: { page, path, outageAt }, phoenix: { baseUrl } }) => {
    const rangeFrom = (start: number): { start: string; end: string } => ({
      start: iso(start),
      end: iso(start + 2 * HOUR),
    });
    const tabAt = ({ start, end }: ReturnType<typeof rangeFrom>): { url: string } => ({
      url: `${baseUrl}${path}/traces?timeRangeStart=${start}&timeRangeEnd=${end}`,
    });
    return {
      page,
      request: `Narrow this to ${dayOf(outageAt)}, 9 to 11 in the morning UTC`,
      drivesPage: true,
      check: ({ tab }) => same("The tab's time range", contextFromUrl(baseUrl, tab.url).timeRange, rangeFrom(outageAt)),
      right: { tab: tabAt(rangeFrom(outageAt)) },
      wrong: [{ tab: tabAt(rangeFrom(outageAt + HOUR)) }],
    };
  },
};
