import { range } from "es-toolkit";
import { agentSpan, buildTrace, llmSpan, type Trace, toolSpan } from "@/scripts/lib/trace-builder";
import { Dice } from "@/scripts/samples/dice";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const DAYS = 10;
const ORDINARY_TRIPS = 110;
const TRIPS_IN_OUTAGE = 13;

/** `get_weather` fails at the highest rate, and `search_flights` the most times. */
const TOOLS = [
  { name: "search_flights", weight: 5, failsPercent: 10, error: "429 Too Many Requests" },
  { name: "search_hotels", weight: 4, failsPercent: 10, error: "No rooms index for this region" },
  { name: "get_weather", weight: 1, failsPercent: 70, error: "Invalid coordinates" },
] as const;
const OUTAGE = { ...TOOLS[0], failsPercent: 100, error: "503 from the airline gateway" };
const CITIES = ["Lisbon", "Osaka", "Nairobi", "Quito", "Tallinn"];

export const TOOL_NAMES = TOOLS.map(({ name }) => name);

/** One trace, with the facts that it was made from. */
export interface Trip extends Trace {
  start: number;
  latencyMs: number;
  user: string;
  plan: "free" | "pro";
  city: string;
  model: string;
  modelMs: number;
  tokens: number;
  tool: string;
  /** The app tries its tool twice. */
  failedCalls: number;
  feedback?: "thumbs_up" | "thumbs_down";
}

export interface TripPlanner {
  trips: Trip[];
  /** When the app moved to a slower model. */
  releasedAt: number;
  /** The start of two hours in which every flight search failed. */
  outageAt: number;
}

function planTrip(dice: Dice, start: number, isReleased: boolean, isOutage: boolean): Trip {
  const tool = isOutage ? OUTAGE : dice.pick(TOOLS.flatMap((one) => range(one.weight).map(() => one)));
  const fails = (): boolean => dice.between(1, 100) <= tool.failsPercent;
  const failedCalls = fails() ? 1 + Number(fails()) : 0;
  const number = Math.min(dice.between(1, 30), dice.between(1, 30));
  const [user, plan] = [`traveller-${100 + number}`, number % 3 === 0 ? "pro" : "free"] as const;
  const city = dice.pick(CITIES);
  const model = isReleased ? "gpt-4o" : "gpt-4o-mini";
  const modelMs = isReleased ? dice.between(2400, 5200) : dice.between(600, 1700);
  const [prompt, completion] = [dice.between(300, 1400), dice.between(40, 260)];

  const input = `Plan ${dice.between(2, 9)} days in ${city} for ${dice.pick(["a couple", "a family", "one"])}.`;
  const output = failedCalls === 2 ? "Sorry, I can't look that up right now." : `Here is your plan for ${city}.`;
  const calls = range(Math.min(failedCalls + 1, 2)).map((attempt) =>
    toolSpan(tool.name, {
      input: { city },
      ms: dice.between(80, 900),
      ...(attempt < failedCalls ? { error: tool.error } : { output: { results: dice.between(1, 9) } }),
    }),
  );
  const reply = llmSpan(input, output, {
    ms: modelMs - 1,
    attributes: {
      "llm.model_name": model,
      "llm.token_count.prompt": prompt,
      "llm.token_count.completion": completion,
      "llm.token_count.total": prompt + completion,
    },
  });
  const attributes = { "user.id": user, "metadata.plan": plan };
  const root = agentSpan("plan_trip", { input, output, attributes, children: [...calls, reply] });
  const trace = buildTrace(root, { start: new Date(start) });
  const latencyMs = Date.parse(trace.spans[0]?.end_time ?? "") - start;
  const isUnhappy = failedCalls === 2 || dice.between(1, 6) === 1;
  const feedback = dice.between(1, 5) > 2 ? undefined : isUnhappy ? "thumbs_down" : "thumbs_up";
  const facts = { start, latencyMs, user, plan, city, model, modelMs, failedCalls, feedback } as const;
  return { ...trace, ...facts, tool: tool.name, tokens: prompt + completion };
}

/** An app in production, over the ten days before `now`'s day in UTC. Only the dates and the ids vary. */
export function tripPlanner(now: number): TripPlanner {
  const dice = new Dice("trip-planner");
  const today = now - (now % DAY);
  const releasedAt = today - 3 * DAY + 14 * HOUR;
  const outageAt = today - 6 * DAY + 9 * HOUR;
  const within = (from: number, length: number): number => from + dice.between(1, length / MINUTE - 1) * MINUTE;
  const starts = [
    ...range(ORDINARY_TRIPS).map(() => within(today - DAYS * DAY, DAYS * DAY)),
    ...range(TRIPS_IN_OUTAGE).map(() => within(outageAt, 2 * HOUR)),
  ];
  const trips = starts
    .toSorted((a, b) => a - b)
    .map((start) => planTrip(dice, start, start >= releasedAt, start >= outageAt && start < outageAt + 2 * HOUR));
  return { trips, releasedAt, outageAt };
}
