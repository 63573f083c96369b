import { Dexie, type ObservabilitySet, type Table } from "dexie";
import { cached } from "@/lib/cached";
import { database } from "./database";
import { readSavedCredentials, readSettings } from "./settings";

/** Dexie tells every part of the extension what any of them has written. Returns the function that stops listening. */
export function onWrite({ name }: Pick<Table, "name">, listener: () => void): () => void {
  const hear = (parts: ObservabilitySet): void => {
    if (Object.keys(parts).some((part) => part.includes(`/${name}/`))) listener();
  };
  Dexie.on("storagemutated", hear);
  return () => Dexie.on.storagemutated.unsubscribe(hear);
}

// Each step needs these, so they are read again only after a write.
export const recentSettings = cached(readSettings, (forget) => onWrite(database.settings, forget));
export const recentCredentials = cached(readSavedCredentials, (forget) => onWrite(database.credentials, forget));
