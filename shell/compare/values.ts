import { fisherExact, isBeyondChance, rateOf, type Share } from "@/lib/significance";
import { clip, oneLine } from "@/lib/text";
import { percent, shareChange } from "@/lib/words";
import type { Facet } from "./facets";

/** A value of fewer traces is a one-off, and not even tested, so that ids cannot drown out what matters. */
const FEWEST_TRACES = 4;
const SMALLEST_GAP = 0.05;
const NAMES_SHOWN = 8;
const VALUES_SHOWN = 3;
const VALUE_LENGTH = 70;

type Side = 0 | 1;

interface Difference extends Facet {
  a: Share;
  b: Share;
}

const gapOf = ({ a, b }: Difference): number => Math.abs(rateOf(b) - rateOf(a));

function describe({ value, spanId, a, b }: Difference): string {
  const shown = clip(oneLine(value), VALUE_LENGTH);
  const where = shown === value ? "" : ` (${value.length} characters, in span ${spanId})`;
  return `${JSON.stringify(shown)}${where} ${shareChange(a, b)}`;
}

/** Counts, for each side, the traces that have each value. */
export class ValueCounts {
  readonly totals: [number, number] = [0, 0];
  readonly #values = new Map<string, { facet: Facet; counts: [number, number] }>();

  addTrace(side: Side, facets: readonly Facet[]): void {
    this.totals[side]++;
    for (const [key, facet] of new Map(facets.map((facet) => [`${facet.name}\0${facet.value}`, facet]))) {
      const entry = this.#values.get(key) ?? { facet, counts: [0, 0] };
      entry.counts[side]++;
      this.#values.set(key, entry);
    }
  }

  /** A line for each name with values that differ beyond chance, the largest gap first. */
  describe(): string[] {
    const [totalA, totalB] = this.totals;
    const tested = [...this.#values.values()]
      .filter(({ counts: [a, b] }) => a + b >= FEWEST_TRACES && a + b < totalA + totalB)
      .map(({ facet, counts: [a, b] }) => ({
        ...facet,
        a: { count: a, total: totalA },
        b: { count: b, total: totalB },
      }));
    const differing = tested
      .filter((value) => gapOf(value) >= SMALLEST_GAP && isBeyondChance(fisherExact(value.a, value.b), tested.length))
      .sort((x, y) => gapOf(y) - gapOf(x) || rateOf(y.b) - rateOf(x.b));
    const rows = [...Map.groupBy(differing, ({ name }) => name)].map(([name, values]) => {
      const more = values.length > VALUES_SHOWN ? `, and ${values.length - VALUES_SHOWN} more` : "";
      return `${clip(oneLine(name), VALUE_LENGTH)}: ${values.slice(0, VALUES_SHOWN).map(describe).join(", ")}${more}`;
    });
    if (rows.length === 0) return [`none beyond chance and by ${percent(SMALLEST_GAP)} or more`];
    return rows.length > NAMES_SHOWN
      ? [...rows.slice(0, NAMES_SHOWN), `and ${rows.length - NAMES_SHOWN} more names`]
      : rows;
  }
}
