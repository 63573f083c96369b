import { uint8ArrayToHex } from "uint8array-extras";
import { nextUpdateTime } from "@/chat/record";
import type { TracingPreferences } from "./preferences";

export type Attributes = Record<string, string | number | undefined>;

/** Called only when the trace is sent, so that a turn spends no time on it. */
type Describe = () => Attributes;

export interface Trace {
  id: string;
  /** As they were when the turn began. */
  preferences: TracingPreferences;
}

export function randomId(bytes: number): string {
  return uint8ArrayToHex(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** A piece of a turn's work, and the pieces inside it. */
export class Span {
  readonly id = randomId(8);
  readonly startedAt = nextUpdateTime();
  readonly children: Span[] = [];
  /** A span that a Stop cut off has none. */
  outcome: { endedAt: number; describe: Describe; error?: string } | undefined;

  constructor(
    readonly trace: Trace,
    readonly kind: "AGENT" | "LLM" | "TOOL",
    readonly name: string,
    readonly describe: Describe,
  ) {}

  child(kind: Span["kind"], name: string, describe: Describe): Span {
    const span = new Span(this.trace, kind, name, describe);
    this.children.push(span);
    return span;
  }

  end(describe: Describe, error?: string): void {
    this.outcome ??= { endedAt: nextUpdateTime(), describe, error };
  }
}
