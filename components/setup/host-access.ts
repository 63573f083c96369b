import { browser } from "wxt/browser";
import { patternOf } from "@/extension/sites/site-access";
import { PerchError } from "@/lib/problem";

/** Call it straight from a click: the browser asks for the permission only under a user's gesture. */
export async function requestHostAccess(urls: readonly string[]): Promise<void> {
  if (urls.length === 0 || (await browser.permissions.request({ origins: urls.map(patternOf) }))) return;
  const hosts = urls.map((url) => new URL(url).host).join(" and ");
  throw new PerchError("invalid", `The browser did not let Perch contact ${hosts}. Try again and choose Allow.`);
}
