import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";

/**
 * Sends with the user's cookies, and renews an expired access token through `refresh`.
 * A refresh token works once, so requests that fail together share one refresh.
 */
export function cookieFetch(baseUrl: string, refresh: () => Promise<unknown>): Fetch {
  let refreshing: Promise<unknown> | undefined;
  let refreshes = 0;

  return async (url, init) => {
    const send = (): Promise<Response> => fetch(url, { ...init, credentials: "include" });
    const refreshesBefore = refreshes;
    const first = await send();
    if (first.status !== 401) return first;
    if ((await first.text()).startsWith("untrusted")) {
      const message = `Phoenix at ${baseUrl} takes requests only from its own pages. Open it in a tab, then retry.`;
      throw new PerchError("phoenix-needs-tab", message);
    }

    // The page may have renewed the token meanwhile.
    const second = await send();
    if (second.status !== 401) return second;

    if (refreshes === refreshesBefore) {
      refreshing ??= refresh()
        .catch(() => {})
        .finally(() => {
          refreshing = undefined;
          refreshes += 1;
        });
      await refreshing;
    }
    return send();
  };
}
