import { delay } from "es-toolkit";

const POLL_MS = 50;

/** Polls until `check` gives a truthy value, and returns it. `what` completes "waiting for…". */
export async function waitFor<Value>(
  what: string,
  check: () => Value | Promise<Value>,
  timeoutMs = 60_000,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + timeoutMs;
  for (let attempt = 1; ; attempt++) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up after ${timeoutMs / 1000} s of waiting for ${what}.`);
    await delay(POLL_MS * Math.min(attempt, 5));
  }
}
