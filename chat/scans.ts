import { delay } from "es-toolkit";
import { scanCallsFor } from "@/jobs/scan/calls";
import { ScanDesk } from "@/jobs/scan/desk";
import { summarize } from "@/jobs/scan/summary";
import type { ScanCalls } from "@/jobs/scan/types";
import type { ScriptOptions } from "./chat-shell";
import type { EngineHost } from "./host";
import { askForScan, toScanModel } from "./scan-model";
import type { ChatRecord } from "./types";

export function openScanDesk(host: EngineHost): ScanDesk {
  return new ScanDesk({
    store: host.scanStore,
    phoenix: (baseUrl) => host.phoenix(baseUrl),
    projectNotes: async (phoenix, projectId) => (await host.projectNotes?.(phoenix).read(projectId)) ?? "",
    askModel: (call) => askForScan(host.backend, call),
  });
}

export function scanCallsOfChat(
  desk: ScanDesk,
  { id: chatId, phoenix, temporary, model }: ChatRecord,
  { preferences, approvals, ask, signal }: Omit<ScriptOptions, "page">,
): ScanCalls {
  return scanCallsFor(desk, {
    chatId,
    phoenix,
    temporary,
    signal,
    readOnly: !approvals,
    chooseModel: async (name) => toScanModel(preferences.scanModel ?? model ?? preferences.model, name),
    ask: async (item) => (await ask([item]))?.[0]?.[0],
  });
}

export async function waitForScan(calls: ScanCalls, scanId: string, seconds?: number): Promise<string> {
  const ended = new AbortController();
  const timeIsUp = seconds ? [delay(seconds * 1000, { signal: ended.signal })] : [];
  await Promise.race([calls.awaitScan(scanId), ...timeIsUp]).finally(() => ended.abort());
  const { scan } = await calls.readScan(scanId);
  return `${summarize(scan)}\nIts findings: scan --results ${scan.id}`;
}
