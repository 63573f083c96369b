import { noop } from "es-toolkit";
import { browser } from "wxt/browser";
import { defineService, isExtensionPage } from "@/extension/messages";
import { malformed, type PolicyReading, parsePolicy, parsePolicyText, toReading } from "@/lib/policy";
import { toProblem } from "@/lib/problem";
import { remembered } from "./remembered";

const KEY = "managed";

/** The hub has no storage API, so it asks the background worker. */
const managedStorage = defineService<{ read(): Promise<Record<string, unknown>> }>("managed storage");
const readManaged = (): Promise<Record<string, unknown>> =>
  browser.storage?.managed.get(null).catch(noneIfAbsent) ?? managedStorage.client().read();

/** Firefox rejects where no admin has set anything. */
function noneIfAbsent(error: Error): Record<string, unknown> {
  if (error.message.includes("Managed storage manifest not found")) return {};
  throw error;
}

/** For seconds after it starts, the browser does not answer for managed storage. */
const readings = remembered<PolicyReading>("browser policy");

/** The policy is one string: of separate values, the browser would silently drop any that is misspelt or mistyped. */
export async function askBrowserPolicy(): Promise<PolicyReading> {
  const { policyJson, ...strays } = await readManaged();
  return toReading("browser", () => {
    const [stray] = Object.keys(strays);
    if (stray) throw malformed(`"${stray}" belongs inside policyJson`);
    if (policyJson === undefined) return parsePolicy({});
    if (typeof policyJson !== "string") throw malformed("policyJson must be a string that holds JSON");
    return parsePolicyText(policyJson);
  });
}

export function readBrowserPolicy(): Promise<PolicyReading> {
  return readings
    .read(KEY, askBrowserPolicy)
    .catch((error: unknown) => ({ source: "browser", fault: toProblem(error).message }));
}

/** In the background worker, which a new policy wakes. */
export function serveBrowserPolicy(): void {
  managedStorage.serve((sender) => (isExtensionPage(sender) ? { read: readManaged } : undefined));
  browser.storage.onChanged.addListener(() => void readings.renew(KEY, askBrowserPolicy).catch(noop));
}
