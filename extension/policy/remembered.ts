import { isEqual } from "es-toolkit";
import { database } from "@/extension/database";
import { LastGood } from "@/lib/last-good";
import { announcePolicyChange } from "./changes";

/** Last good values that all parts of the extension share, and that outlive a restart of the browser. */
export function remembered<Value>(topic: string): LastGood<Value> {
  const get = async (key: string): Promise<Value | undefined> =>
    (await database.lastGood.get(`${topic} ${key}`)) as Value | undefined;
  return new LastGood({
    get,
    async set(key, value) {
      if (isEqual(value, await get(key))) return;
      await database.lastGood.put(value, `${topic} ${key}`);
      announcePolicyChange();
    },
  });
}
