import { liveQuery } from "dexie";
import { Mutex } from "es-toolkit";
import { browser } from "wxt/browser";
import { z } from "zod";
import { database } from "@/extension/database";
import { isExtensionPage, type Sender } from "@/extension/messages";
import { onPolicyChange } from "@/extension/policy/remembered";
import { readRules } from "@/extension/policy/rules";
import { releaseHosts } from "@/extension/release-hosts";
import { readSettings, type Settings } from "@/extension/settings";
import { type BackgroundForTab, backgroundForTab, sitesService, tabService } from "./protocol";
import { BRIDGE_SCRIPT, CONTENT_SCRIPT, originOf, startContentScript } from "./scripts";
import { patternOf, turnSiteOff } from "./site-access";
import { onToolbarClick, tellViews } from "./toolbar";

const PLACES_KEY = "overlayPlaces";
const boxSchema = z.object({ right: z.number(), bottom: z.number(), width: z.number(), height: z.number() });
const placesSchema = z.object({ frame: boxSchema.optional(), launcher: boxSchema.optional() }).catch({});

/** A registration's id is its site. */
async function syncRegistrations(sites: string[]): Promise<void> {
  const registered = (await browser.scripting.getRegisteredContentScripts()).map(({ id }) => id);
  for (const site of registered.filter((id) => !sites.includes(id))) {
    await releaseHosts(site);
    await browser.scripting.unregisterContentScripts({ ids: [site] });
  }
  for (const site of new Set(sites.filter((id) => !registered.includes(id)))) {
    await browser.scripting.registerContentScripts([
      { id: site, matches: [patternOf(site)], js: [CONTENT_SCRIPT], runAt: "document_start" },
    ]);
  }
}

/** Tells every tab, since one whose access is gone no longer shows its address. Waits for none: a tab may be frozen. */
async function syncTabs(sites: string[]): Promise<void> {
  for (const { id, url } of await browser.tabs.query({ discarded: false })) {
    if (id === undefined) continue;
    const isOn = sites.includes(originOf({ url }) ?? "");
    const told = tabService.client(id).settingsChanged();
    told.catch(() => (isOn ? startContentScript(id) : undefined)).catch(() => {});
  }
}

/** While Perch is off, its sites stay registered and each content script ends at once. */
async function sitesInUse(settings: Settings): Promise<string[]> {
  return (await readRules(settings)).off ? [] : settings.sites;
}

const syncing = new Mutex();

async function syncSites(): Promise<void> {
  await syncing.acquire();
  try {
    const settings = await readSettings();
    await syncRegistrations(settings.sites);
    await syncTabs(await sitesInUse(settings));
    void tellViews();
  } finally {
    syncing.release();
  }
}

async function dropRevokedSites(): Promise<void> {
  for (const site of (await readSettings()).sites) {
    if (!(await browser.permissions.contains({ origins: [patternOf(site)] }))) await turnSiteOff(site);
  }
}

function functionsForTab({ tab, origin = "", documentId }: Sender): BackgroundForTab | undefined {
  const tabId = tab?.id;
  if (tabId === undefined || !documentId) return undefined;
  return {
    async readTabSettings() {
      const settings = await readSettings();
      const { launcher, shortcut } = settings;
      const places = placesSchema.parse((await database.settings.get(PLACES_KEY))?.value);
      return (await sitesInUse(settings)).includes(origin) ? { launcher, shortcut, places } : null;
    },
    async startBridge() {
      const target = { tabId, documentIds: [documentId] };
      await browser.scripting.executeScript({ target, files: [BRIDGE_SCRIPT], world: "MAIN", injectImmediately: true });
    },
    async savePlaces(places) {
      await database.settings.put({ key: PLACES_KEY, value: placesSchema.parse(places) });
    },
  };
}

/** In the background worker: the toolbar button, and content scripts for the sites that are turned on. */
export function serveSites(): void {
  browser.action.onClicked.addListener(onToolbarClick);
  browser.permissions.onRemoved.addListener(dropRevokedSites);
  browser.runtime.onInstalled.addListener(syncSites);
  backgroundForTab.serve(functionsForTab);
  sitesService.serve((sender) => (isExtensionPage(sender) ? { syncSites } : undefined));
  // Fires at each start of the worker too.
  liveQuery(() => database.settings.bulkGet(["sites", "enabled", "server", "launcher", "shortcut"])).subscribe(
    syncSites,
  );
  onPolicyChange(syncSites);
}
