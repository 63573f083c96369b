import type { Fetch } from "@/lib/remote-fetch";
import { cookieFetch } from "@/phoenix/cookie-auth";

const UNLOAD_MS = 250;

/** Resolves unless the page is on its way out, and then the hub sees the tab go and takes another route. */
const pageStays = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, UNLOAD_MS));

/** Sends as the page does. Leaving a page fails its requests as an outage would, and must not be reported as one. */
export function tabFetch(baseUrl: string, renewLogin: () => Promise<unknown>): Fetch {
  let login = new AbortController();
  const send = cookieFetch(baseUrl, () =>
    renewLogin().catch((error: Error) => {
      if (!/log in/i.test(error.message)) return;
      // The page is leaving for its sign-in form, so there is no time for another round trip.
      login.abort();
      login = new AbortController();
    }),
  );
  return async (url, init) => {
    const signedOut = login.signal;
    try {
      return await send(url, { ...init, signal: AbortSignal.any([signedOut, init?.signal ?? signedOut]) });
    } catch (error) {
      if (signedOut.aborted) return new Response(null, { status: 401 });
      await pageStays();
      throw error;
    }
  };
}
