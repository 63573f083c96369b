import { browser } from "wxt/browser";
import { z } from "zod";
import { recentSettings } from "@/extension/recent";
import { PerchError } from "@/lib/problem";
import { clip } from "@/lib/text";
import { DRIVER_KEY } from "@/page/driver/protocol";
import { originOf } from "./scripts";

const DRIVER_SCRIPT = "/page-driver.js";
const ERROR_LENGTH = 2_000;

const replySchema = z.object({ result: z.unknown().optional(), error: z.string().optional() });

/**
 * Runs in the page, so it can use nothing from here. The tab may have moved on since its address was checked.
 * False if the page has no driver yet.
 */
function askDriver(key: string, origin: string, request: string): unknown {
  if (location.origin !== origin) return undefined;
  return key in window && Reflect.get(window, key)(request);
}

/** Calls a function of the page's driver, which is put into the page on first use. The result is not to be trusted. */
export async function drivePage(tabId: number, baseUrl: string, name: string, input?: unknown): Promise<unknown> {
  const { origin } = new URL(baseUrl);
  const [tab, { sites }] = await Promise.all([browser.tabs.get(tabId).catch(() => undefined), recentSettings()]);
  const lost = (why: string): PerchError =>
    new PerchError("invalid", `This chat's tab ${why}. Send a message from a tab of ${baseUrl} to act there.`);
  if (!tab) throw lost("has been closed");
  if (originOf(tab) !== origin || !sites.includes(origin)) throw lost("shows another site");
  if (tab.frozen || tab.discarded) throw lost("is asleep");

  const place = { target: { tabId }, world: "MAIN" } as const;
  const args: [string, string, string] = [DRIVER_KEY, origin, JSON.stringify({ baseUrl, name, input })];
  const ask = async (): Promise<unknown> =>
    (await browser.scripting.executeScript({ ...place, func: askDriver, args }))[0]?.result;
  let reply = await ask();
  if (reply === false) {
    await browser.scripting.executeScript({ ...place, files: [DRIVER_SCRIPT] });
    reply = await ask();
  }
  if (typeof reply !== "string") throw lost("was reloaded or left during the action");
  const { result, error } = replySchema.parse(JSON.parse(reply));
  if (error !== undefined) throw new PerchError("invalid", clip(error, ERROR_LENGTH));
  return result;
}

/** Has every open page of a Phoenix show what was just written. One that cannot is left as it is. */
export async function refreshPages(baseUrl: string): Promise<void> {
  const tabs = await browser.tabs.query({ discarded: false });
  const ids = tabs.flatMap(({ id, url }) => (id !== undefined && url?.startsWith(baseUrl) ? [id] : []));
  await Promise.allSettled(ids.map((id) => drivePage(id, baseUrl, "refresh")));
}
