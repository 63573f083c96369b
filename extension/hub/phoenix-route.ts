import { memoize } from "es-toolkit";
import { readSettings } from "@/extension/settings";
import { PerchError } from "@/lib/problem";
import { type Fetch, remoteFetch } from "@/lib/remote-fetch";
import { cookieFetch } from "@/phoenix/cookie-auth";
import type { Callers } from "./callers";
import { PHOENIX_HEADER, type TabForHub } from "./protocol";

/** With no tab open there is no page to log out, so the hub may spend the refresh token itself. */
const tablessFetch = memoize(
  (baseUrl: string): Fetch =>
    cookieFetch(baseUrl, () => fetch(`${baseUrl}/auth/refresh`, { method: "POST", credentials: "include" })),
);

/** Reaches one Phoenix as the user: from a live tab of it, or else from here. */
export function phoenixFetch(tabs: Callers<TabForHub>, baseUrl: string): Fetch {
  return async (input, init) => {
    const { href, origin } = new URL(String(input));
    if (!href.startsWith(`${baseUrl}/`))
      throw new PerchError("invalid", `${href} is not part of the Phoenix at ${baseUrl}.`);
    const tab = await tabs.reach(baseUrl);
    if (tab) return remoteFetch(tab.remote)(href, init);
    if (!(await readSettings()).sites.includes(origin)) {
      throw new PerchError(
        "phoenix-needs-tab",
        `Perch is turned off for ${origin}. Open that Phoenix and click Perch in the toolbar.`,
      );
    }
    return tablessFetch(baseUrl)(href, init);
  };
}

/** The other end of `toPhoenix`. */
export function addressedPhoenixFetch(tabs: Callers<TabForHub>): Fetch {
  return (url, init) => {
    const headers = new Headers(init?.headers);
    const baseUrl = String(headers.get(PHOENIX_HEADER));
    headers.delete(PHOENIX_HEADER);
    return phoenixFetch(tabs, baseUrl)(url, { ...init, headers });
  };
}
