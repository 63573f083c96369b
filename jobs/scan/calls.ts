import { Mutex, noop } from "es-toolkit";
import { unlessAborted } from "@/lib/abort";
import { PerchError } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import { PhoenixClient } from "@/phoenix/client";
import { findPrice } from "@/phoenix/prices";
import { describeCost, FREE_TOKENS, freeTokensAfter, measureRate, type Rate } from "./cost";
import type { ScanDesk } from "./desk";
import { isRead } from "./findings";
import { isLocal, Pace } from "./pace";
import type { Inquiry } from "./prompt";
import { sampleOf } from "./sample";
import { isSameSavedScan } from "./saved";
import { distinctIds, grownIds } from "./subjects";
import { tallyOf } from "./tally";
import type { Scan, ScanCalls, ScanModel, ScanOrder, Subject } from "./types";

/** Who runs a script. */
export interface ScanCaller extends Pick<Scan, "phoenix" | "chatId" | "temporary"> {
  /** A sub-agent may read scans, and spend nothing. */
  readOnly?: boolean;
  /** `name` is another model of the same provider. */
  chooseModel(name?: string): Promise<ScanModel>;
  /** Puts a cost to the user. Only where there is no way to, `--yes` accepts it. */
  ask?(item: { question: string; detail: string; choices: string[] }): Promise<string | undefined>;
  signal: AbortSignal;
}

const OFFERED_SAMPLES = [100, 30];
const DEFAULT_SEED = "0";

export function scanCallsFor(desk: ScanDesk, caller: ScanCaller): ScanCalls {
  const { phoenix: baseUrl, chatId, temporary, signal } = caller;
  const phoenix = new PhoenixClient(desk.host.phoenix(baseUrl), signal);
  const starting = new Mutex();

  async function listScans(): Promise<Scan[]> {
    return (await desk.listScans({ phoenix: baseUrl })).filter((scan) => !scan.temporary || scan.chatId === chatId);
  }

  async function find(idOrName: string): Promise<Scan> {
    const scans = await listScans();
    const scan = scans.find(({ id }) => id === idOrName) ?? scans.find(({ name }) => name === idOrName);
    if (scan) return scan;
    throw new PerchError("not-found", `This Phoenix has no scan "${idOrName}". See them with: scan --list`);
  }

  function checkMaySpend(): void {
    if (caller.readOnly)
      throw new PerchError("invalid", "a sub-agent cannot scan. Say in your answer what to scan for.");
  }

  /** To stop a script is to stop what it spends. */
  function cancelOnStop(scanId: string): void {
    unlessAborted(desk.whenSettled(scanId), signal)
      .catch(() => desk.cancelScan(scanId))
      .catch(noop);
  }

  /** Resolves with how many subjects the user agrees to pay for. */
  async function agreeOn(inquiry: Inquiry, total: number, rate: Rate, offersSample: boolean): Promise<number> {
    const { model } = inquiry;
    const price = model.name && !isLocal(model) ? await findPrice(phoenix, model.name) : undefined;
    const what = `${formatCount(total)} ${rate.noun}${total === 1 ? "" : "s"} with ${model.name ?? "the backend's model"}`;
    const cost = describeCost(total, rate, price);
    if (!caller.ask)
      throw new PerchError("invalid", `reading ${what} takes ${cost}. Add --yes to accept that, or --sample N.`);

    const sample = offersSample ? OFFERED_SAMPLES.find((size) => size * 2 <= total) : undefined;
    const offers = new Map([[`Scan all ${formatCount(total)}`, total]]);
    if (sample) offers.set(`Random sample of ${sample}`, sample);
    const question = [
      `Scan ${what}? That takes ${cost}.`,
      sample && `A sample of ${sample} takes ${describeCost(sample, rate, price)}.`,
      !price && !isLocal(model) && "Phoenix has no price for this model.",
    ];
    const choices = [...offers.keys(), "Cancel"];
    const choice = await caller.ask({
      question: question.filter(Boolean).join(" "),
      detail: inquiry.question,
      choices,
    });
    const size = offers.get(choice ?? "");
    if (size) return size;
    throw new PerchError(
      "invalid",
      `the user did not accept the cost of reading ${what} (${cost}). Nothing was scanned.`,
    );
  }

  /** Only runs that reached their end count: the findings of any other may never have been seen. */
  async function newIds(ids: string[], runs: Scan[]): Promise<string[]> {
    const given = new Set(ids);
    const seen = new Map<string, Subject>();
    for (const run of runs.filter(({ status }) => status === "done").reverse()) {
      const { findings } = await desk.readScan(run.id);
      for (const finding of findings) if (isRead(finding) && given.has(finding.id)) seen.set(finding.id, finding);
    }
    for (const id of await grownIds(phoenix, [...seen.values()])) seen.delete(id);
    return ids.filter((id) => !seen.has(id));
  }

  async function start(order: ScanOrder): Promise<Scan | undefined> {
    const { question, form, name, seed = DEFAULT_SEED } = order;
    if (name && temporary)
      throw new PerchError("invalid", "a temporary chat saves nothing. Leave out --save and --saved.");
    const scans = await listScans();
    const runs = name ? scans.filter((run) => isSameSavedScan(run, order)) : [];
    const model = (!order.model && runs[0]?.model) || (await caller.chooseModel(order.model));
    const inquiry = { phoenix: baseUrl, temporary, question, form, model };
    const population = await newIds(await distinctIds(phoenix, order.ids), runs);
    if (population.length === 0) return undefined;

    let ids = order.sample ? sampleOf(population, order.sample, seed) : population;
    const rate = await measureRate(desk, inquiry, ids, signal);
    const free = freeTokensAfter(scans.filter((scan) => scan.chatId === chatId));
    const isPrepaid = order.acceptsCost === true && !caller.ask;
    const accepted = isPrepaid || ids.length * rate.input > free;
    if (accepted && !isPrepaid) ids = sampleOf(ids, await agreeOn(inquiry, ids.length, rate, true), seed);
    const estimate = Math.round(ids.length * rate.input);

    const scan: Scan = {
      ...inquiry,
      id: `scan-${crypto.randomUUID().slice(0, 8)}`,
      chatId,
      name,
      createdAt: Math.max(Date.now(), (scans[0]?.createdAt ?? 0) + 1),
      status: "running",
      total: ids.length,
      population: population.length,
      tally: tallyOf(form, []),
      estimate,
      accepted,
      tokenLimit: isPrepaid ? undefined : Math.round(estimate * 1.5) + (accepted ? FREE_TOKENS : free),
      usage: { input: 0, output: 0 },
      early: [],
    };
    signal.throwIfAborted();
    await desk.begin(scan, ids);
    cancelOnStop(scan.id);
    return scan;
  }

  return {
    listScans,
    async startScan(order) {
      checkMaySpend();
      // Scans that start side by side must each see what the others took of the budget.
      await starting.acquire();
      return start(order).finally(() => starting.release());
    },
    async continueScan(scanId, acceptsCost) {
      checkMaySpend();
      const { scan, findings } = await desk.readScan((await find(scanId)).id);
      const read = new Set(findings.filter(isRead).map(({ id }) => id));
      const left = (await desk.storeOf(scan).body(scan.id)).ids.filter((id) => !read.has(id));
      if (scan.status !== "running" && left.length > 0 && (caller.ask || !acceptsCost)) {
        await agreeOn(scan, left.length, await measureRate(desk, scan, left, signal), false);
      }
      await desk.resumeScan(scan.id);
      cancelOnStop(scan.id);
      return scan;
    },
    awaitScan: async (scanId) => unlessAborted(desk.whenSettled((await find(scanId)).id), signal),
    readScan: async (scanId) => desk.readScan((await find(scanId)).id),
    async askScanModel(scanId, system, text) {
      checkMaySpend();
      const scan = { ...(await find(scanId)), temporary };
      const reply = await new Pace(scan.model, signal).run(() => desk.host.askModel({ scan, system, text, signal }));
      if (reply.usage) await desk.addUsage(scan.id, reply.usage);
      return reply.text;
    },
    saveScanExtra: async (scanId, name, value) => desk.saveScanExtra((await find(scanId)).id, name, value),
    readScanExtra: async (scanId, name) => desk.readScanExtra((await find(scanId)).id, name),
  };
}
