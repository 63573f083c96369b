import { Mutex, throttle } from "es-toolkit";
import { PerchError, type Problem, toProblem } from "@/lib/problem";
import { isRead } from "./findings";
import { memoryScanStore } from "./memory-store";
import { ScanRun } from "./run";
import { countIn } from "./tally";
import type { Answer, AnswerForm, ReadFinding, Scan, ScanCommands, ScanHost, ScanResults, ScanStore } from "./types";

const PROGRESS_INTERVAL_MS = 250;

const CANCELLED = new PerchError("interrupted", "The scan was cancelled.");
const CLOSED = new PerchError("interrupted", "Perch was closed.");
const ELSEWHERE: Problem = { kind: "interrupted", message: "The process that ran it has ended, or is not this one." };

function fits(answer: Answer, form: AnswerForm): boolean {
  if (form.type === "yes-no") return typeof answer === "boolean";
  if (form.type === "score") return typeof answer === "number" && answer >= 0 && answer <= 1;
  return typeof answer === "string" && (form.type === "text" || form.labels.includes(answer));
}

/** Owns every scan: runs it, stores it, and picks it up after a restart. */
export class ScanDesk implements ScanCommands {
  readonly #memory = memoryScanStore();
  readonly #running = new Map<string, { scan: Scan; stop: AbortController; ended: Promise<void> }>();
  readonly #asking = new Map<string, Promise<unknown>>();
  readonly #editing = new Mutex();
  readonly #watchers = new Set<() => void>();
  readonly #announceProgress = throttle(() => this.#announce(), PROGRESS_INTERVAL_MS);

  constructor(readonly host: ScanHost) {}

  running(): Scan[] {
    return [...this.#running.values()].map(({ scan }) => scan);
  }

  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Goes on with the scans that the last host left running. */
  recover(): Promise<void> {
    return this.#exclusively(async () => {
      for (const scan of (await this.host.store?.list()) ?? []) if (scan.status === "running") this.#run(scan);
    });
  }

  /** Ends all work, and leaves it for `recover`. */
  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((scanId) => this.#stop(scanId, CLOSED)));
    this.#announceProgress.cancel();
  }

  async begin(scan: Scan, ids: string[]): Promise<void> {
    await this.storeOf(scan).create(scan, { ids });
    this.#run(scan);
  }

  async whenSettled(scanId: string): Promise<Scan> {
    const running = this.#running.get(scanId);
    await running?.ended;
    return running?.scan ?? this.#load(scanId);
  }

  storeOf({ temporary }: Pick<Scan, "temporary">): ScanStore {
    return (!temporary && this.host.store) || this.#memory;
  }

  /** A temporary chat may use what is stored, but nothing of its own reaches a stored scan. */
  async recall(key: string, temporary: boolean): Promise<ReadFinding | undefined> {
    return (await this.storeOf({ temporary }).recall(key)) ?? (temporary ? this.host.store?.recall(key) : undefined);
  }

  async listScans({ phoenix, chatId }: { phoenix: string; chatId?: string }): Promise<Scan[]> {
    const scans = [...((await this.host.store?.list()) ?? []), ...(await this.#memory.list())];
    return scans
      .filter((scan) => scan.phoenix === phoenix && (!chatId || scan.chatId === chatId))
      .map((scan) => this.#current(scan))
      .sort((a, b) => b.createdAt - a.createdAt);
  }

  async readScan(scanId: string): Promise<ScanResults> {
    const scan = await this.#load(scanId);
    const store = this.storeOf(scan);
    const [{ ids }, findings] = await Promise.all([store.body(scanId), store.findings(scanId)]);
    const byId = new Map(findings.map((finding) => [finding.id, finding]));
    return { scan, findings: ids.flatMap((id) => byId.get(id) ?? []) };
  }

  async readScanExtra(scanId: string, name: string): Promise<unknown> {
    return this.storeOf(await this.#load(scanId)).extra(scanId, name);
  }

  async saveScanExtra(scanId: string, name: string, value: unknown): Promise<void> {
    await this.storeOf(await this.#load(scanId)).saveExtra(scanId, name, value);
    this.#announce();
  }

  /** For a request that another job makes about the scan. */
  addUsage(scanId: string, { input, output }: Scan["usage"]): Promise<void> {
    return this.#exclusively(async () => {
      const scan = await this.#load(scanId);
      scan.usage = { input: scan.usage.input + input, output: scan.usage.output + output };
      await this.storeOf(scan).save(scan, []);
    });
  }

  cancelScan(scanId: string): Promise<void> {
    return this.#exclusively(async () => {
      await this.#stop(scanId, CANCELLED);
      const scan = await this.#load(scanId);
      if (scan.status === "paused")
        await this.storeOf(scan).save({ ...scan, status: "cancelled", problem: undefined }, []);
    });
  }

  resumeScan(scanId: string): Promise<void> {
    return this.#exclusively(async () => {
      if (this.#running.has(scanId)) return;
      const paused = await this.#load(scanId);
      const tokenLimit = paused.usage.input > (paused.tokenLimit ?? Infinity) ? undefined : paused.tokenLimit;
      const scan: Scan = { ...paused, status: "running", problem: undefined, tokenLimit };
      await this.storeOf(scan).save(scan, []);
      this.#run(scan);
    });
  }

  correctFinding(scanId: string, findingId: string, answer: Answer | null): Promise<void> {
    return this.#exclusively(async () => {
      const { scan, findings } = await this.readScan(scanId);
      const finding = findings.filter(isRead).find(({ id }) => id === findingId);
      if (!finding) throw new PerchError("not-found", `${scanId} has no answer for ${findingId} to correct.`);
      if (answer !== null && !fits(answer, scan.form)) {
        throw new PerchError("invalid", `${JSON.stringify(answer)} is no answer to this scan's question.`);
      }
      const corrected = { ...finding, correction: answer === null ? undefined : { answer, at: Date.now() } };
      countIn(scan.tally, finding, -1);
      countIn(scan.tally, corrected, 1);
      await this.storeOf(scan).save(scan, [corrected]);
    });
  }

  /** A deleted chat takes its scans with it, but for the saved ones. */
  async forgetChat(query: { phoenix: string; chatId: string }): Promise<void> {
    for (const scan of await this.listScans(query)) {
      await this.cancelScan(scan.id);
      if (!scan.name) await this.storeOf(scan).delete(scan.id);
    }
    this.#announce();
  }

  #run(scan: Scan): void {
    if (this.#running.has(scan.id)) return;
    const stop = new AbortController();
    const ended = this.#finish(scan, stop.signal).finally(() => {
      this.#running.delete(scan.id);
      this.#announce();
    });
    this.#running.set(scan.id, { scan, stop, ended });
    this.#announce();
  }

  async #finish(scan: Scan, stop: AbortSignal): Promise<void> {
    const store = this.storeOf(scan);
    const pause = (error: unknown): void => void Object.assign(scan, { status: "paused", problem: toProblem(error) });
    try {
      const recall: ScanStore["recall"] = (key) => this.recall(key, scan.temporary);
      const setting = { host: this.host, store, recall, asking: this.#asking, onProgress: this.#announceProgress };
      await new ScanRun(scan, setting, stop).finish();
      scan.status = "done";
    } catch (error) {
      if (stop.reason === CANCELLED) scan.status = "cancelled";
      else if (stop.reason !== CLOSED) pause(error);
    }
    await store.save(scan, []).catch(pause);
  }

  async #stop(scanId: string, reason: PerchError): Promise<void> {
    const running = this.#running.get(scanId);
    running?.stop.abort(reason);
    await running?.ended;
  }

  async #load(scanId: string): Promise<Scan> {
    const scan =
      this.#running.get(scanId)?.scan ?? (await this.#memory.load(scanId)) ?? (await this.host.store?.load(scanId));
    if (!scan) throw new PerchError("not-found", `The scan ${scanId} no longer exists.`);
    return this.#current(scan);
  }

  #current(stored: Scan): Scan {
    const running = this.#running.get(stored.id)?.scan;
    return running ?? (stored.status === "running" ? { ...stored, status: "paused", problem: ELSEWHERE } : stored);
  }

  async #exclusively(edit: () => Promise<void>): Promise<void> {
    await this.#editing.acquire();
    try {
      await edit();
    } finally {
      this.#editing.release();
      this.#announce();
    }
  }

  #announce(): void {
    for (const watcher of this.#watchers) watcher();
  }
}
