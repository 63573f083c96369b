import { readMounted } from "@/page/bridge/fibers";
import { findRelay, withKeys } from "@/page/bridge/hooks";
import { stateWith } from "./stores";

interface Environment {
  commitUpdate(update: (store: { invalidateStore(): void }) => void): void;
  execute(request: { operation: unknown }): { subscribe(observer: object): void };
  getStore(): { _roots?: Map<string, { operation: Operation; refCount: number }> };
}

interface Operation {
  request: { node: { params: { operationKind: string; text: string | null } } };
}

/** Runs again the queries that the page holds on to. Relay then updates what shows their data. */
function replayQueries(relay: Environment): void {
  for (const { operation, refCount } of [...(relay.getStore()._roots?.values() ?? [])]) {
    const { operationKind, text } = operation.request.node.params;
    // The query of a deleted object fails, and its page stays as it was.
    if (refCount > 0 && operationKind === "query" && text) relay.execute({ operation }).subscribe({ error() {} });
  }
}

/** Shows what was written behind the page's back. Nothing remounts, so filters, selections and drafts stay. */
export function refresh(): void {
  const mounted = readMounted();
  const relay = findRelay(mounted) as unknown as Environment | undefined;
  // Pages that are opened later must not come from the cache.
  relay?.commitUpdate((store) => store.invalidateStore());
  // A dataset's pages ask for one version of it.
  stateWith<{ refreshLatestVersion(): void }>("refreshLatestVersion")?.refreshLatestVersion();
  const [project] = withKeys<{ setFetchKey(key: string): void }>(mounted.contexts, "setFetchKey");
  project?.setFetchKey(`perch-${Date.now()}`);
  const hasOwnRefresh = project && /\/(spans|traces|sessions)(\/|$)/.test(location.pathname);
  if (relay && !hasOwnRefresh) replayQueries(relay);
}
