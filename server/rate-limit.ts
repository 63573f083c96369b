import { Refusal } from "./refusal";

const WINDOW_MS = 60_000;

/** Counts events by the minute, in this replica. */
export class RateLimit {
  readonly #counts = new Map<string, number>();
  #endsAt = 0;

  constructor(
    private readonly limit: number,
    private readonly what: string,
  ) {}

  /** Throws if `who` has used up this minute. */
  check(who: string): void {
    const now = Date.now();
    if (now >= this.#endsAt) {
      this.#counts.clear();
      this.#endsAt = now + WINDOW_MS;
    }
    if ((this.#counts.get(who) ?? 0) < this.limit) return;
    const seconds = Math.ceil((this.#endsAt - now) / 1000);
    const message = `The team server takes ${this.limit} ${this.what} a minute. Wait ${seconds} s, then retry.`;
    throw new Refusal(429, "rate-limited", message, { "retry-after": String(seconds) });
  }

  count(who: string): void {
    this.#counts.set(who, (this.#counts.get(who) ?? 0) + 1);
  }
}
