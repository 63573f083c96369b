import { delay } from "es-toolkit";
import { toProblem } from "@/lib/problem";
import type { ScanModel } from "./types";

export const MAX_CONCURRENCY = 24;
/** A server on the user's own machine answers one or two requests at a time, and queues the rest. */
const LOCAL_CONCURRENCY = 2;
const OPENING_CONCURRENCY = 8;

const FIRST_HOLD_MS = 1000;
const MAX_HOLD_MS = 60_000;
/** So many holds with no reply between them come to about five minutes. */
const MAX_HOLDS = 10;

export function isLocal({ provider }: ScanModel): boolean {
  return provider === "ollama" || provider === "lmstudio";
}

/** The backend gives the provider's Retry-After only in its advice. */
function advisedWaitMs(message: string): number {
  return Number(/\bWait (\d+) s\b/.exec(message)?.[1] ?? 0) * 1000;
}

/**
 * How many requests may be out at once. The first goes alone, to fill the provider's cache. Replies raise the number
 * and a rate limit halves it. By then the backend has already tried thrice, so all requests hold off for a while too.
 */
export class Pace {
  readonly #most: number;
  #limit = 1;
  #active = 0;
  #isOpen = false;
  #isHolding = false;
  #holds = 0;
  /** Requests that were out together hit one limit together, and slow the pace once. */
  #slowdowns = 0;
  readonly #waiting: (() => void)[] = [];

  constructor(
    model: ScanModel,
    private readonly signal: AbortSignal,
  ) {
    this.#most = isLocal(model) ? LOCAL_CONCURRENCY : MAX_CONCURRENCY;
    signal.addEventListener("abort", () => this.#admit());
  }

  /** The first reply has begun. */
  open(): void {
    if (this.#isOpen) return;
    this.#isOpen = true;
    if (this.#slowdowns === 0) this.#limit = Math.min(this.#most, OPENING_CONCURRENCY);
    this.#admit();
  }

  /** Sends in its turn, and again after each rate limit that may yet pass. */
  async run<Result>(send: () => Promise<Result>): Promise<Result> {
    while (true) {
      await new Promise<void>((admit) => {
        this.#waiting.push(admit);
        this.#admit();
      });
      const slowdowns = this.#slowdowns;
      let hasFailed = false;
      try {
        this.signal.throwIfAborted();
        const result = await send();
        this.#holds = 0;
        this.#limit = Math.min(this.#most, this.#limit + (this.#slowdowns === 0 ? 1 : 1 / this.#limit));
        this.open();
        return result;
      } catch (error) {
        const { kind, message } = toProblem(error);
        const advised = advisedWaitMs(message);
        hasFailed = kind !== "rate-limited" || this.#holds >= MAX_HOLDS || advised > MAX_HOLDS * MAX_HOLD_MS;
        if (hasFailed) throw error;
        if (slowdowns === this.#slowdowns) this.#slowDown(advised);
      } finally {
        // A failure may end the scan, which must hear of it before the next request goes out.
        if (hasFailed) setTimeout(() => this.#makeRoom());
        else this.#makeRoom();
      }
    }
  }

  #makeRoom(): void {
    this.#active -= 1;
    this.#admit();
  }

  #slowDown(advisedMs: number): void {
    const holdMs = Math.max(advisedMs, Math.min(MAX_HOLD_MS, FIRST_HOLD_MS * 2 ** this.#holds));
    this.#slowdowns += 1;
    this.#holds += 1;
    this.#limit = Math.max(1, this.#limit / 2);
    this.#isHolding = true;
    const release = (): void => {
      this.#isHolding = false;
      this.#admit();
    };
    delay(holdMs, { signal: this.signal }).then(release, release);
  }

  #admit(): void {
    const hasRoom = (): boolean => !this.#isHolding && this.#active + 1 <= this.#limit;
    while (this.#waiting.length > 0 && (hasRoom() || this.signal.aborted)) {
      this.#active += 1;
      this.#waiting.shift()?.();
    }
  }
}
