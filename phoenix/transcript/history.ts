import { memoize } from "es-toolkit";
import type { Part } from "./types";
import { fingerprint } from "./values";

const ARGUMENTS_IN_LABEL = 100;

/**
 * Tells history that is replayed into a model call from what really happens again. It counts: the third "yes" in a
 * request is new if two were seen. What a model or a tool puts out is always new.
 */
export class History {
  private readonly fingerprint = memoize(fingerprint);
  private readonly seen = new Map<string, number>();
  /** Results shown by a tool's span that no request has carried yet. */
  private readonly unsentResults = new Map<string, number>();
  /** By tool: the arguments of calls that the model has made and no tool span has run. */
  private readonly openCalls = new Map<string, Map<string, number>>();

  /** The parts of a model's request that were not shown before. */
  request(parts: Part[]): Part[] {
    const counts = new Map<string, number>();
    // The message being answered is shown even if seen: an app may send no history, or only a window of it.
    const latest = parts.findLast(({ kind }) => kind !== "system");
    return parts.flatMap((part) => {
      const key = this.keyOf(part);
      const count = add(counts, key, 1);
      if (count > (this.seen.get(key) ?? 0)) {
        this.seen.set(key, count);
        return part.kind === "result" && take(this.unsentResults, this.fingerprint(part.text)) ? [] : [part];
      }
      const isAsked = part === latest && (part.kind === "user" || part.kind === "input");
      return isAsked ? [{ ...part, label: part.label ? `${part.label}, sent again` : "sent again" }] : [];
    });
  }

  reply(parts: Part[]): Part[] {
    for (const part of parts) {
      add(this.seen, this.keyOf(part), 1);
      if (part.kind !== "call") continue;
      const calls = this.openCalls.get(part.label ?? "") ?? new Map<string, number>();
      this.openCalls.set(part.label ?? "", calls);
      add(calls, this.fingerprint(part.text), 1);
    }
    return parts;
  }

  /** Leaves out the call if a model's span has shown it. Of parallel calls to one tool, the result then says which. */
  toolRun([call]: Part[], results: Part[]): { input: Part[]; output: Part[] } {
    for (const { text } of results) add(this.unsentResults, this.fingerprint(text), 1);
    if (!call) return { input: [], output: results };
    const calls = this.openCalls.get(call.label ?? "");
    const isOneOfSeveral = (calls?.size ?? 0) > 1;
    if (!calls || !take(calls, this.fingerprint(call.text))) return { input: [call], output: results };
    if (!isOneOfSeveral) return { input: [], output: results };
    if (call.text.length > ARGUMENTS_IN_LABEL || results.length === 0) return { input: [call], output: results };
    return { input: [], output: results.map((result) => ({ ...result, label: `of ${call.text}` })) };
  }

  private keyOf({ kind, label, callId, text }: Part): string {
    return `${kind} ${(kind === "call" ? label : callId) ?? ""} ${this.fingerprint(text)}`;
  }
}

function add(counts: Map<string, number>, key: string, amount: number): number {
  const count = (counts.get(key) ?? 0) + amount;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
  return count;
}

function take(counts: Map<string, number>, key: string): boolean {
  return add(counts, key, -1) >= 0;
}
