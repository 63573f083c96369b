import { useLiveQuery } from "dexie-react-hooks";
import { readSettings, type Settings } from "@/extension/settings";

/** The settings, kept current across the extension's pages. `undefined` until first read. */
export function useSettings(): Settings | undefined {
  return useLiveQuery(readSettings);
}
