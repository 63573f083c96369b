import Dexie from "dexie";
import { database } from "@/extension/database";
import { readSettings, type Settings } from "@/extension/settings";

let known: Promise<Settings> | undefined;

const forget = (): void => {
  known = undefined;
};

// Dexie tells every part of the extension what has been written.
Dexie.on("storagemutated", (parts) => {
  if (Object.keys(parts).some((part) => part.includes(`/${database.settings.name}/`))) forget();
});

/** The settings as last read, since each step asks for them several times. Consent is checked on a fresh read. */
export function recentSettings(): Promise<Settings> {
  if (!known) {
    known = readSettings();
    known.catch(forget);
  }
  return known;
}
