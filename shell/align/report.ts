import { partition, uniq } from "es-toolkit";
import { cohensKappa, wilsonInterval } from "@/lib/statistics";
import { clip, oneLine } from "@/lib/text";
import { percent } from "@/lib/words";
import type { Judged } from "./judge";

const DISAGREEMENTS_SHOWN = 15;
const EXCERPT_LENGTH = 200;
const FEWEST_TELLING_CASES = 30;

const excerpt = (value: unknown): string => clip(JSON.stringify(value) ?? "null", EXCERPT_LENGTH);

function describeShare(cases: Judged[]): string {
  const agreed = cases.filter(({ label, answer }) => label === answer).length;
  const { value, low, high } = wilsonInterval(agreed, cases.length);
  return `${agreed} of ${cases.length}, ${percent(value)} (95% CI ${percent(low)} to ${percent(high)})`;
}

function describeMatrix(answered: Judged[], labels: string[]): string[] {
  const width = Math.max(6, ...labels.map(({ length }) => length));
  const row = (cells: (string | number)[]): string => cells.map((cell) => String(cell).padStart(width)).join(" ");
  const rows = labels.map((label) => {
    const cases = answered.filter((one) => one.label === label);
    const counts = labels.map((answer) => cases.filter((one) => one.answer === answer).length);
    return `${row([label, ...counts])}${cases.length > 0 ? `  agreed on ${describeShare(cases)}` : ""}`;
  });
  return ["People down, judge across:", row(["", ...labels]), ...rows];
}

export function reportAgreement(judged: Judged[], labels: string[]): string[] {
  const [answered, failed] = partition(judged, ({ answer }) => answer !== undefined);
  const pairs = answered.map(({ label, answer = "" }) => [label, answer] as const);
  const hasOneLabel = uniq(answered.map(({ label }) => label)).length === 1;
  const kappa = hasOneLabel
    ? "Kappa says nothing, since people gave one label only"
    : `Kappa ${cohensKappa(pairs)?.toFixed(2)}`;
  const disagreements = answered.filter(({ label, answer }) => label !== answer);
  const unshown = disagreements.length - DISAGREEMENTS_SHOWN;
  return [
    `${kappa}. Agreed on ${describeShare(answered)}.`,
    answered.length < FEWEST_TELLING_CASES &&
      `With under ${FEWEST_TELLING_CASES} cases this is rough: ask for more labels.`,
    failed.length > 0 &&
      `The judge failed on ${failed.length} more, which are not counted: ${excerpt(failed[0]?.reason)}`,
    ...describeMatrix(answered, uniq([...labels, ...pairs.map(([, answer]) => answer)])),
    disagreements.length > 0 && "Disagreements:",
    ...disagreements
      .slice(0, DISAGREEMENTS_SHOWN)
      .map(({ id, label, answer, reason, context }) =>
        oneLine(
          `${id} people ${label}, judge ${answer}: ${excerpt(reason)} input ${excerpt(context.input)} output ${excerpt(context.output)}`,
        ),
      ),
    unshown > 0 && `and ${unshown} more`,
  ].filter((line) => line !== false);
}
