import { isEqual, memoize } from "es-toolkit";
import { database } from "@/extension/database";
import { LastGood } from "@/lib/last-good";
import { announcePolicyChange, onPolicyChange } from "./changes";

/** Last good values that all parts of the extension share, and that outlive a restart of the browser. */
export function remembered<Value>(topic: string): LastGood<Value> {
  const read = async (key: string): Promise<Value | undefined> =>
    (await database.lastGood.get(`${topic} ${key}`)) as Value | undefined;
  const get = memoize(read);
  onPolicyChange(() => get.cache.clear());
  return new LastGood({
    get,
    async set(key, value) {
      if (isEqual(value, await read(key))) return get.cache.delete(key);
      await database.lastGood.put(value, `${topic} ${key}`);
      get.cache.delete(key);
      announcePolicyChange();
    },
  });
}
