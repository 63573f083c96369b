import type { Fetch } from "@/lib/remote-fetch";

/** In the background worker: checks consent, then calls the embedded backend or the one named in settings. */
export function createBackendFetch(_phoenixFetch: (baseUrl: string) => Fetch): Fetch {
  return () => Promise.reject(new Error("No backend yet."));
}
