import type { Reply } from "@/tests/support/scripted-model";
import type { Stage } from "./stage";

/** Breaks something. If that does not pass by itself, resolves with what mends it. */
type Strike = (stage: Stage) => Promise<(() => Promise<void>) | void>;

export const OUTAGES = {
  "service worker stopped": ({ perch }) => perch.stopServiceWorker(),
  async "offscreen document closed"({ perch }) {
    await perch.callBackground("startHub");
    await perch.closeOffscreenDocument();
  },
  async "tab closed"(stage) {
    await stage.tab.close();
    return () => stage.visitPhoenix();
  },
  async "tab moved to another Phoenix"(stage) {
    await stage.visit(stage.otherUrl);
    return () => stage.visitPhoenix();
  },
  // The browser drops the cookie when its token expires.
  "token expired": ({ perch }) => perch.context.clearCookies({ name: "phoenix-access-token" }),
  "storage full": ({ perch }) => perch.fillStorage(),
  async "browser killed"(stage) {
    await stage.perch.kill();
    return () => stage.reopenBrowser();
  },
  "Phoenix restarted": (stage) => stage.shutDownPhoenix(),
} satisfies Record<string, Strike>;

/** What each does to the reply that the model would have given. */
export const PROVIDER_FAULTS = {
  "provider 429": { error: { status: 429 } },
  "provider 500": { error: { status: 500 } },
  "stream cut": { cut: "drop" },
} satisfies Record<string, Reply>;

export type FaultKind = keyof typeof OUTAGES | keyof typeof PROVIDER_FAULTS;

export const isProviderFault = (kind: FaultKind): kind is keyof typeof PROVIDER_FAULTS => kind in PROVIDER_FAULTS;

/** How often each comes in a long run. Those that take seconds to mend are rarer. */
export const WEIGHTS: Record<FaultKind, number> = {
  "service worker stopped": 16,
  "offscreen document closed": 16,
  "tab closed": 6,
  "tab moved to another Phoenix": 4,
  "token expired": 12,
  "storage full": 14,
  "browser killed": 3,
  "Phoenix restarted": 1,
  "provider 429": 9,
  "provider 500": 9,
  "stream cut": 10,
};
