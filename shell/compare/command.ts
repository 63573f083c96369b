import { spread } from "@/lib/spread";
import { count } from "@/lib/words";
import type { Row } from "@/phoenix/listing/selection";
import { readTraceDetails } from "@/phoenix/listing/traces";
import { loadRecordings } from "@/phoenix/traces";
import { parseCount } from "@/shell/arguments";
import { defineCommand, lines } from "@/shell/command";
import { SCOPE_FLAGS } from "@/shell/listing/scope";
import { facetsOf } from "./facets";
import { describeMeasures, MEASURED_FIELDS } from "./measures";
import { findSides, idOf, type Side } from "./sides";
import { describeThemes } from "./themes";
import { ValueCounts } from "./values";

const MOST_MEASURED = 2000;
/** Values are read from whole spans, which are a thousand times the size of a trace's totals. */
const MOST_READ = 150;

export const compareCommand = defineCommand({
  summary: "Contrasts two sets of traces, A and B, and ranks the models, prompts, tools and metadata that differ most.",
  usage: "--at TIME | [A] B",
  flags: {
    at: { value: "TIME", help: "A is the time range before TIME, and B the rest of it" },
    ...SCOPE_FLAGS,
    sample: { value: "N", help: `Read the values of up to N traces a side (${MOST_READ})` },
  },
  details: `A side is a window, FROM..TO with either end left out, or a trace filter. Without A, B is set against the rest.
A trace that is in both counts for B. A value is listed only if it differs beyond chance, given how many were tested.

  traces compare --at 14:05 --since 6h
  traces compare '14d..7d' '7d..'
  traces compare 'error_count > 0'`,
  async run({ args, flags }, context) {
    const { phoenix, host } = context;
    const mostRead = flags.sample === undefined ? MOST_READ : parseCount("--sample", flags.sample);
    const { scope, a, b } = await findSides(args, flags, context);
    const values = new ValueCounts();
    const readValues = async ({ traces }: Side, side: 0 | 1): Promise<void> => {
      const ids = spread(traces, mostRead).map(idOf);
      for await (const [, recording] of loadRecordings(phoenix, ids, { annotations: false })) {
        for (const { spans } of recording?.traces ?? []) values.addTrace(side, spans.flatMap(facetsOf));
      }
    };
    const measure = async ({ traces }: Side): Promise<Row[]> =>
      (
        await Array.fromAsync(readTraceDetails(phoenix, scope.project, spread(traces, MOST_MEASURED), MEASURED_FIELDS))
      ).flat();
    const idsOf = ({ traces }: Side): Set<string> => new Set(traces.map(idOf));
    const [measuredA, measuredB, themes] = await Promise.all([
      measure(a),
      measure(b),
      describeThemes(host, idsOf(a), idsOf(b)),
      readValues(a, 0),
      readValues(b, 1),
    ]);

    const total = a.traces.length + b.traces.length;
    const sampled = (inA: number, inB: number): string =>
      inA + inB < total ? `, in a sample of ${inA} and ${inB}` : "";
    return lines([
      `A: ${count(a.traces.length, "trace")}, ${a.name}`,
      `B: ${count(b.traces.length, "trace")}, ${b.name}`,
      `A → B, per trace${sampled(measuredA.length, measuredB.length)}:`,
      ...describeMeasures(measuredA, measuredB).map((line) => `  ${line}`),
      `values that differ, by share of traces${sampled(...values.totals)}:`,
      ...values.describe().map((line) => `  ${line}`),
      ...themes,
    ]);
  },
});
