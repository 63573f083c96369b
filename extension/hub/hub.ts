import { browser } from "wxt/browser";
import { ChatEngine } from "@/chat/engine";
import { governHost } from "@/chat/governed-host";
import type { EngineHost } from "@/chat/host";
import { isExtensionPage } from "@/extension/messages";
import { browserGovernance } from "@/extension/policy/governance";
import { readProjectNotes, saveProjectNotes } from "@/extension/project-notes";
import { recentSettings } from "@/extension/recent";
import { scanStore } from "@/extension/scan-store";
import { openBrowserShell } from "@/extension/shell";
import { PerchError } from "@/lib/problem";
import { type Fetch, remoteFetch, serveFetch } from "@/lib/remote-fetch";
import { Callers } from "./callers";
import { homeChanges, homeChats, whenHomeKnown } from "./home";
import { addressedPhoenixFetch, phoenixFetch } from "./phoenix-route";
import { allowMcpTool, readPreferences, readSecrets } from "./preferences";
import {
  BACKGROUND_PORT,
  type BackgroundForHub,
  backgroundService,
  linkPort,
  TAB_PORT_PREFIX,
  type TabForHub,
  VIEW_PORT,
} from "./protocol";
import { serveView } from "./view-service";

const BACKGROUND_LOST = "The browser stopped Perch's background worker during the reply. Retry to ask again.";
const TAB_LOST = "The Phoenix tab that carried the request was closed or reloaded. Try again.";

/** In the offscreen document: runs the chat engine, and joins it to views, the background worker and Phoenix tabs. */
export async function runHub(): Promise<void> {
  const background = backgroundService.client();
  const workers = new Callers<BackgroundForHub>(() => background.callHub().then(() => true));
  const tabs = new Callers<TabForHub>((baseUrl) => background.inviteTab(baseUrl));
  const toAnyPhoenix = addressedPhoenixFetch(tabs);

  const backend: Fetch = async (url, init) => {
    const worker = await workers.reach(BACKGROUND_PORT);
    if (!worker) throw new PerchError("disconnected", BACKGROUND_LOST);
    return remoteFetch(worker.remote)(url, init);
  };
  const host: EngineHost = {
    backend,
    allowMcpTool,
    secrets: readSecrets,
    store: homeChats,
    openShell: openBrowserShell,
    preferences: () => whenHomeKnown.then(readPreferences),
    changeStore: homeChanges,
    scanStore,
    projectNotes: (phoenix) => ({
      read: (projectId) => readProjectNotes(phoenix, projectId),
      save: (projectId, text) => saveProjectNotes(phoenix, projectId, text),
    }),
    phoenix: (baseUrl) => ({ baseUrl, fetch: phoenixFetch(tabs, baseUrl) }),
    tab: (baseUrl, tabId) => (name, input) => background.drivePage(tabId, baseUrl, name, input),
    warmUpBackend: () => void workers.reach(BACKGROUND_PORT).catch(() => {}),
  };
  const engine = new ChatEngine(governHost(host, browserGovernance(host.phoenix, recentSettings)));

  browser.runtime.onConnect.addListener((port) => {
    const { name, sender } = port;
    const baseUrl = name.slice(TAB_PORT_PREFIX.length);
    if (name === VIEW_PORT && isExtensionPage(sender)) {
      serveView(port, engine, toAnyPhoenix);
    } else if (name === BACKGROUND_PORT && isExtensionPage(sender)) {
      workers.add(
        name,
        linkPort(port, BACKGROUND_LOST, (closed) => serveFetch(toAnyPhoenix, closed)),
      );
    } else if (name.startsWith(TAB_PORT_PREFIX) && `${baseUrl}/`.startsWith(`${sender?.origin}/`)) {
      // A tab only answers: it is offered nothing to call.
      tabs.add(
        baseUrl,
        linkPort(port, TAB_LOST, () => ({})),
      );
    } else {
      port.disconnect();
    }
  });

  engine.changes.watch(async ({ kind, state, phoenix }) => {
    const mayHaveWritten = state === "applied" || state === "undone" || state === "interrupted";
    if (mayHaveWritten && !(await engine.changes.kindOf(kind)).local) await background.refreshPages(phoenix);
  });

  let shown = 0;
  void background.showUnseen(shown);
  engine.watchList((unseen) => {
    if (unseen !== shown) void background.showUnseen(unseen);
    shown = unseen;
  });
  await engine.recover();
}
