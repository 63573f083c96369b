import { liveQuery } from "dexie";
import { Mutex } from "es-toolkit";
import { browser } from "wxt/browser";
import { z } from "zod";
import { database } from "@/extension/database";
import { isExtensionPage, type Sender } from "@/extension/messages";
import { readSettings } from "@/extension/settings";
import { type BackgroundForTab, backgroundForTab, sitesService, tabService } from "./protocol";
import { BRIDGE_SCRIPT, CONTENT_SCRIPT, originOf, startContentScript } from "./scripts";
import { patternOf, turnSiteOff } from "./site-access";
import { onToolbarClick, tellViews } from "./toolbar";

const PLACES_KEY = "overlayPlaces";
const boxSchema = z.object({ right: z.number(), bottom: z.number(), width: z.number(), height: z.number() });
const placesSchema = z.object({ frame: boxSchema.optional(), launcher: boxSchema.optional() }).catch({});

/** A registration's id is its site. Permissions that Perch holds for other reasons, such as a model's host, stay. */
async function syncRegistrations(sites: string[]): Promise<void> {
  const registered = (await browser.scripting.getRegisteredContentScripts()).map(({ id }) => id);
  for (const site of registered.filter((id) => !sites.includes(id))) {
    // The browser refuses to give up an access that a policy or the manifest granted.
    await browser.permissions.remove({ origins: [patternOf(site)] }).catch(() => {});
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

const syncing = new Mutex();

async function syncSites(): Promise<void> {
  await syncing.acquire();
  try {
    const { sites } = await readSettings();
    await syncRegistrations(sites);
    await syncTabs(sites);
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
      const { sites, launcher, shortcut } = await readSettings();
      const places = placesSchema.parse((await database.settings.get(PLACES_KEY))?.value);
      return sites.includes(origin) ? { launcher, shortcut, places } : null;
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
  liveQuery(() => database.settings.bulkGet(["sites", "launcher", "shortcut"])).subscribe(syncSites);
}
