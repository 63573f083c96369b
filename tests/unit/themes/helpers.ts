import { range } from "es-toolkit";
import type { Finding, ReadFinding, Scan, ScanResults } from "@/jobs/scan/types";

/** Findings a minute apart. A reason of "fine" is a no. */
export function findingsOf(reasons: string[]): ReadFinding[] {
  return reasons.map((reason, index) => ({
    id: `trace-${index}`,
    traceId: `trace-${index}`,
    key: "",
    startTime: new Date(index * 60_000).toISOString(),
    answer: reason !== "fine",
    reason,
    quotes: [],
  }));
}

export function resultsOf(findings: Finding[], scan: Partial<Scan> = {}): ScanResults {
  const { length } = findings;
  const defaults = {
    id: "s1",
    phoenix: "http://phoenix",
    question: "Did it fail?",
    form: { type: "yes-no" },
    createdAt: 0,
  };
  return {
    findings,
    scan: { ...defaults, model: { contextTokens: 128_000 }, total: length, population: length, ...scan } as Scan,
  };
}

export const times = (count: number, reason: string) => range(count).map(() => reason);
