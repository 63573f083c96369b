import type { Governance } from "@/chat/governed-host";
import { scanCallsFor } from "@/jobs/scan/calls";
import { ScanDesk } from "@/jobs/scan/desk";
import { summarize } from "@/jobs/scan/summary";
import type { ScanCalls } from "@/jobs/scan/types";
import type { PhoenixConnection } from "@/phoenix/client";
import type { CliOptions } from "./options";
import { diskScanStore } from "./scan-store";
import { stateDirectory } from "./state-folder";
import { CLEAR_LINE } from "./terminal";

/** The scans of one `perch sh`. The model's libraries load only if a script needs the model. */
export function openScans(
  phoenix: PhoenixConnection,
  options: CliOptions,
  governance: Governance,
): { calls: ScanCalls; close(): Promise<void> } {
  const closed = new AbortController();
  const caller = { phoenix: phoenix.baseUrl, chatId: `perch sh ${crypto.randomUUID()}` };
  const desk = new ScanDesk({
    store: diskScanStore(stateDirectory(process.env)),
    phoenix: () => phoenix,
    askModel: async (call) => (await import("./scan-model")).askModel(call, phoenix, options, governance),
  });
  const calls = scanCallsFor(desk, {
    ...caller,
    temporary: false,
    signal: closed.signal,
    chooseModel: async (name) => (await import("./scan-model")).chooseScanModel(name, options),
  });
  const showProgress = (): void => {
    const [scan] = desk.running();
    process.stderr.write(CLEAR_LINE + (scan ? summarize(scan).slice(0, process.stderr.columns - 1) : ""));
  };
  if (process.stderr.isTTY) desk.watch(showProgress);
  return {
    calls,
    close() {
      closed.abort();
      return desk.close();
    },
  };
}
