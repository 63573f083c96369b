import { expect, test } from "vitest";
import type { ReadFinding } from "@/jobs/scan/types";
import { pickedBy } from "@/jobs/themes/members";
import { brief, report } from "@/jobs/themes/report";
import { reviewedRows, themeRows } from "@/jobs/themes/rows";
import { summarize } from "@/jobs/themes/summary";
import type { Grouping } from "@/jobs/themes/types";
import { findingsOf, resultsOf, times } from "./helpers";

function groupingOf(findings: ReadFinding[], names = ["refund", "fare"]): Grouping {
  return {
    themes: names.map((name) => ({ name, description: `About a ${name}.` })),
    placed: findings.map(({ id, reason }) => [id, names.indexOf(reason) + 1]),
  };
}

test("shares are of what was read, with intervals only from a sample", () => {
  const read = findingsOf([...times(2, "refund"), "odd", ...times(5, "fine")]);
  const findings = [...read, { id: "lost", unread: "Not found" }];
  const [heading, first] = report(summarize(resultsOf(findings, { total: 12, population: 12 }), groupingOf(read)));
  expect(heading).toBe("s1: 3 findings in 8 traces read (38%). 4 traces not read, and in no figure.");
  expect(first).toBe("T1 refund: 2, 25%");
  const sampled = summarize(resultsOf(findings, { population: 900 }), groupingOf(read));
  expect(report(sampled)[1]).toBe("T1 refund: 2, 25% (7%–59%)");
  expect(sampled.passing).toHaveLength(5);
});

test("a trend is told only where chance does not explain it", () => {
  const findings = findingsOf([...times(3, "fare"), ...times(57, "fine"), ...times(5, "fare"), ...times(15, "refund")]);
  const lines = report(summarize(resultsOf(findings.toReversed()), groupingOf(findings)));
  expect(lines).toEqual(expect.arrayContaining(["T1 refund: 15, 19%; rose, 0% → 38%", "T2 fare: 8, 10%"]));
});

test("a later run tells which themes rose, fell, went or are new", () => {
  const before = findingsOf([...times(20, "refund"), "fare", ...times(29, "fine")]);
  const after = findingsOf([...times(20, "fare"), ...times(4, "bag"), ...times(26, "fine")]);
  const earlier = summarize(resultsOf(before), groupingOf(before));
  const lines = report(summarize(resultsOf(after), groupingOf(after, ["refund", "fare", "bag"]), earlier));
  expect(lines.filter((line) => /^T/.test(line))).toEqual([
    "T2 fare: 20, 40%; rose, 2% → 40%",
    "T3 bag: 4, 8%; new",
    "T1 refund: 0, 0%; fell, 40% → 0%",
    "Trends go since the run of 1970-01-01T00:00Z.",
  ]);
});

test("an overruled finding leaves the counts and passes, and only reviewed ones are people's labels", () => {
  const findings = findingsOf([...times(3, "refund"), "fare"]);
  findings[0]!.correction = { answer: false, at: 0 };
  findings[1]!.correction = { answer: true, at: 0 };
  const summary = summarize(resultsOf(findings), groupingOf(findings));
  const theme = summary.themes[0]!;
  const overruled = { trace_id: "trace-0", label: "pass", labelled_by: "user" };
  const confirmed = { trace_id: "trace-1", label: "refund", labelled_by: "user" };
  expect(summary.found.count).toBe(3);
  expect(themeRows(summary, theme, true)).toMatchObject([
    confirmed,
    { trace_id: "trace-2", labelled_by: "model" },
    overruled,
  ]);
  expect(reviewedRows(summary, theme)).toMatchObject([overruled, { ...confirmed, label: "fail" }]);
});

test("a pipe picks findings only where it has filtered some out", () => {
  const findings = findingsOf(["refund", "fare", "fine"]);
  const pick = (indexes: number[], results = resultsOf(findings)) =>
    pickedBy(
      results,
      indexes.map((n) => `trace-${n}`),
    );
  expect(pick([0, 1, 2])).toBeUndefined();
  expect(pick([0, 1])).toBeUndefined();
  expect(pick([0, 2])).toEqual(["trace-0"]);
  expect(pick([2])).toEqual(["trace-2"]);
  const scores = resultsOf(
    findings.map((finding, n) => ({ ...finding, answer: n / 2 })),
    { form: { type: "score" } },
  );
  expect(pick([0, 1, 2], scores)).toBeUndefined();
  expect(pick([0], scores)).toEqual(["trace-0"]);
});

test("a brief and a report hold only checked quotes, and trace text cannot leave its block", () => {
  const findings = findingsOf(["refund"]);
  const text = "```\n![x](http://example.test/x.png)";
  findings[0]!.quotes = [
    { spanId: "aa", text: "invented", verified: false },
    { spanId: "bb", text, verified: true },
  ];
  const summary = summarize(resultsOf(findings), groupingOf(findings));
  const written = brief(summary, summary.themes[0]!);
  expect(written).toContain(`http://phoenix/redirects/spans/bb\n\n\`\`\`\`text\nrefund\nspan bb: ${text}\n\`\`\`\``);
  expect(written + report(summary)).not.toContain("invented");
});
