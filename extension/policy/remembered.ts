import { isEqual } from "es-toolkit";
import { database } from "@/extension/database";
import { onWrite } from "@/extension/recent";
import { cached } from "@/lib/cached";
import { LastGood } from "@/lib/last-good";

/** Calls back when a policy, or a Phoenix's switch for its assistant, has changed. */
export const onPolicyChange = (listener: () => void): (() => void) => onWrite(database.lastGood, listener);

const recentValues = cached(async () => {
  const values = new Map<string, unknown>();
  await database.lastGood.each((value, { key }) => values.set(key, value));
  return values;
}, onPolicyChange);

/** Last good values that all parts of the extension share, and that outlive a restart of the browser. */
export function remembered<Value>(topic: string): LastGood<Value> {
  return new LastGood({
    get: async (key) => (await recentValues()).get(`${topic} ${key}`) as Value | undefined,
    async set(key, value) {
      const row = `${topic} ${key}`;
      if (!isEqual(value, await database.lastGood.get(row))) await database.lastGood.put(value, row);
    },
  });
}
