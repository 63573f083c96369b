import { noop } from "es-toolkit";

const FRESH_MS = 60_000;

/** Where good values are kept. A `Map` will do. */
export interface Memory<Value> {
  get(key: string): Value | undefined | Promise<Value | undefined>;
  set(key: string, value: Value): unknown;
}

/** Answers at once with a source's last good value, and renews that in the background at most once a minute. */
export class LastGood<Value> {
  readonly #askedAt = new Map<string, number>();
  readonly #loading = new Map<string, Promise<Value>>();

  constructor(private readonly memory: Memory<Value> = new Map()) {}

  /** Waits, and can reject, only if the source has never answered. */
  async read(key: string, load: () => Promise<Value>): Promise<Value> {
    const known = await this.memory.get(key);
    if (known === undefined) return this.#loading.get(key) ?? this.renew(key, load);
    if (Math.abs(Date.now() - (this.#askedAt.get(key) ?? -Infinity)) >= FRESH_MS) this.renew(key, load).catch(noop);
    return known;
  }

  /** Asks the source, after any call that is under way, so that an older answer never replaces a newer. */
  renew(key: string, load: () => Promise<Value>): Promise<Value> {
    this.#askedAt.set(key, Date.now());
    const loading: Promise<Value> = Promise.allSettled([this.#loading.get(key)])
      .then(async () => {
        const value = await load();
        await this.memory.set(key, value);
        return value;
      })
      .finally(() => this.#loading.get(key) === loading && this.#loading.delete(key));
    this.#loading.set(key, loading);
    return loading;
  }
}
