import { delay } from "es-toolkit";

const POLL_MS = 20;
const PATIENCE_MS = 20_000;

/** Resolves with the first truthy reading. React shows a change some time after it was asked for. */
export async function until<Value>(what: string, read: () => Value): Promise<NonNullable<Value>> {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await delay(POLL_MS)) {
    const value = read();
    if (value) return value;
  }
  throw new Error(`Phoenix did not ${what} within ${PATIENCE_MS / 1000} s.`);
}
