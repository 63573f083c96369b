import { browser } from "wxt/browser";
import { database } from "@/extension/database";
import { readSettings, saveSettings } from "@/extension/settings";
import { PerchError } from "@/lib/problem";
import { sitesService } from "./protocol";

/** A pattern without a port would match every port, and another port of a host is another site. */
export function patternOf(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  return `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}/*`;
}

async function changeSites(change: (sites: string[]) => string[]): Promise<void> {
  await database.transaction("rw", database.settings, async () => {
    await saveSettings({ sites: change((await readSettings()).sites) });
  });
  // In the background worker itself nobody answers, and nobody has to be woken.
  await sitesService
    .client()
    .syncSites()
    .catch(() => {});
}

/** Call it straight from a click: the browser asks for the permission only under a user's gesture. */
export async function turnSiteOn(origin: string): Promise<void> {
  if (!(await browser.permissions.request({ origins: [patternOf(origin)] }))) {
    throw new PerchError("invalid", `The browser did not give Perch access to ${origin}. Try again and choose Allow.`);
  }
  await changeSites((sites) => [...new Set([...sites, origin])]);
}

/** The background worker then stops the site's content scripts and gives up its permission. */
export function turnSiteOff(origin: string): Promise<void> {
  return changeSites((sites) => sites.filter((site) => site !== origin));
}
