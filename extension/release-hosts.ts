import { compact, difference } from "es-toolkit";
import { browser } from "wxt/browser";
import { originsFor } from "@/agent/catalog";
import { PROVIDER_IDS } from "@/agent/models";
import { readSavedCredentials, readSettings } from "./settings";
import { patternOf } from "./sites/site-access";

async function urlsInUse(): Promise<string[]> {
  const [settings, saved] = await Promise.all([readSettings(), readSavedCredentials()]);
  return compact([
    ...settings.sites,
    ...PROVIDER_IDS.flatMap((provider) => saved[provider] && originsFor(provider, saved[provider])),
    ...[settings.server, settings.backend, settings.collector, ...settings.mcpServers].map((server) => server?.url),
    settings.docsSearch && settings.docsUrl,
  ]);
}

/** After a change of settings: gives up the access to those of these hosts that no setting names any more. */
export async function releaseHosts(...urls: (string | undefined)[]): Promise<void> {
  for (const pattern of difference(compact(urls).map(patternOf), (await urlsInUse()).map(patternOf))) {
    // The browser refuses to give up an access that a policy or the manifest granted.
    await browser.permissions.remove({ origins: [pattern] }).catch(() => {});
  }
}
