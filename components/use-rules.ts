import { liveQuery } from "dexie";
import { create } from "zustand";
import { onPolicyChange } from "@/extension/policy/remembered";
import { readRules } from "@/extension/policy/rules";
import { readSettings } from "@/extension/settings";
import { NO_RULES, type Rules } from "@/lib/rules";

const useStore = create<Rules>(() => NO_RULES);
let latest = 0;

export async function refreshRules(): Promise<void> {
  const request = ++latest;
  const rules = await readRules();
  if (request === latest) useStore.setState(rules, true);
}

liveQuery(readSettings).subscribe(refreshRules);
onPolicyChange(refreshRules);
addEventListener("focus", refreshRules);

/** The rules, kept current. None until first read: a view only shows them, and the engine enforces them. */
export function useRules(): Rules {
  return useStore();
}
