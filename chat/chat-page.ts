import type { TabCall } from "@/changes/kind";
import { unlessAborted } from "@/lib/abort";
import { PerchError } from "@/lib/problem";
import { RemotePage } from "@/page/remote-page";
import { PhoenixClient } from "@/phoenix/client";
import type { ToolContext } from "@/tools/tool";
import type { EngineHost } from "./host";
import type { TurnSetting } from "./turn";
import type { ChatRecord } from "./types";

/** A busy tab may not hold up the answer. */
const LISTING_TIMEOUT_MS = 5_000;

type Place = Pick<ChatRecord, "phoenix" | "tabId">;

function tabOf(host: EngineHost, { phoenix, tabId }: Place): TabCall | undefined {
  return tabId === undefined ? undefined : host.tab?.(phoenix, tabId);
}

/** The actions of the chat's page, a line each. Empty where it has no page, or cannot reach it. */
export async function listPageActions(host: EngineHost, place: Place): Promise<string> {
  const tab = tabOf(host, place);
  if (!tab) return "";
  const listing = Promise.all([import("@/page/actions/index"), new RemotePage(tab).state()]);
  return unlessAborted(listing, AbortSignal.timeout(LISTING_TIMEOUT_MS)).then(
    ([{ listActions }, state]) => listActions(state),
    () => "",
  );
}

/** Runs the `page` tool's actions in the chat's own tab. */
export function actOnPage(
  { host, state, approvals, ask, signal }: TurnSetting,
  limit: number,
): ToolContext<unknown>["actOnPage"] {
  return async (calls, onStaged) => {
    if (!approvals) throw new PerchError("invalid", "Only the main chat can act on the page.");
    const { runActions } = await import("@/page/actions/run-actions");
    const { phoenix: baseUrl, page: seen } = state.record;
    const changeIds: string[] = [];
    return runActions(calls, {
      seen,
      limit,
      page: new RemotePage(tabOf(host, state.record), signal),
      phoenix: new PhoenixClient(host.phoenix(baseUrl), signal),
      confirm: async (question, yes, no) => (await ask([{ question, choices: [yes, no] }]))?.[0]?.[0] === yes,
      // The shell's commands follow the page.
      onRead: (context) => state.update({ page: { ...context, baseUrl } }),
      async decide(kind, payload, output) {
        const { id } = await approvals.stage(kind, payload);
        changeIds.push(id);
        onStaged({ changeIds: [...changeIds], output });
        await approvals.settle([id], signal);
        return approvals.current(id);
      },
    });
  };
}
