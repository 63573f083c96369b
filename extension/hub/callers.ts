import { unlessAborted } from "@/lib/abort";
import { PerchError } from "@/lib/problem";
import type { PortLink } from "./protocol";

const CALL_BACK_TIMEOUT_MS = 30_000;

/** The hub's links to parties that it cannot call itself, but can ask to call it. */
export class Callers<Functions> {
  readonly #links = new Map<string, PortLink<Functions>>();
  readonly #inviting = new Map<string, Promise<PortLink<Functions> | undefined>>();
  readonly #arrivals = new Map<string, (link: PortLink<Functions>) => void>();

  /** `invite` resolves with whether anybody will call. */
  constructor(private readonly invite: (name: string) => Promise<boolean>) {}

  add(name: string, link: PortLink<Functions>): void {
    this.#links.set(name, link);
    this.#arrivals.get(name)?.(link);
  }

  async reach(name: string): Promise<PortLink<Functions> | undefined> {
    const link = this.#links.get(name);
    if (link && !link.closed.aborted) return link;
    const inviting = this.#inviting.get(name) ?? this.#awaitCall(name).finally(() => this.#inviting.delete(name));
    this.#inviting.set(name, inviting);
    return inviting;
  }

  async #awaitCall(name: string): Promise<PortLink<Functions> | undefined> {
    const arrival = new Promise<PortLink<Functions>>((resolve) => this.#arrivals.set(name, resolve));
    try {
      const call = this.invite(name).then((willCall) => (willCall ? arrival : undefined));
      return await unlessAborted(call, AbortSignal.timeout(CALL_BACK_TIMEOUT_MS));
    } catch (error) {
      throw new PerchError("disconnected", "A part of Perch did not answer. Reload the Phoenix tab, then retry.", {
        cause: error,
      });
    }
  }
}
