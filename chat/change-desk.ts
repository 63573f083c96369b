import { ChangeDesk } from "@/changes/desk";
import { changeKinds } from "@/changes/index";
import { type ChangeKind, kindsByFileName } from "@/changes/kind";
import { PhoenixClient } from "@/phoenix/client";
import type { EngineHost } from "./host";

/** Staged by page actions, not by `propose`. */
const pageChangeKinds = kindsByFileName(import.meta.glob<ChangeKind>("../page/changes/*.ts", { import: "default" }));

export function openChangeDesk(host: EngineHost): ChangeDesk {
  return new ChangeDesk({
    store: host.changeStore,
    kinds: new Map([...changeKinds, ...pageChangeKinds]),
    contextFor: ({ phoenix, tabId }) => ({
      phoenix: new PhoenixClient(host.phoenix(phoenix)),
      notes: host.projectNotes?.(phoenix),
      tab: tabId === undefined ? undefined : host.tab?.(phoenix, tabId),
    }),
  });
}
