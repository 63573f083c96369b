import { chunk, delay, noop, range, sumBy } from "es-toolkit";
import { unlessAborted } from "@/lib/abort";
import { PerchError, type ProblemKind, toProblem } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import { PhoenixClient } from "@/phoenix/client";
import { IDS_PER_LOOKUP } from "@/phoenix/trace-lookup";
import { sizeOf } from "@/phoenix/traces";
import { answerOf, isRead, verdictOf } from "./findings";
import { judge } from "./judge";
import { Pace } from "./pace";
import { estimateTokens, type Prompt, promptWriter } from "./prompt";
import { loadSubjects, type Reading } from "./subjects";
import { countIn, tallyOf } from "./tally";
import type { Finding, Scan, ScanHost, ScanStore, Subject } from "./types";

export interface RunSetting {
  host: ScanHost;
  store: ScanStore;
  /** Finds an answer that was paid for before. */
  recall: ScanStore["recall"];
  /** The keys that any scan is asking about now, each until its answer is stored. */
  asking: Map<string, Promise<unknown>>;
  onProgress(): void;
}

/** One batch is on its way from Phoenix while another is unpacked. */
export const LOADERS = 2;
/** Loading stops this far ahead of the model. */
const MAX_PENDING = 96;
const MAX_PENDING_CHARACTERS = 24_000_000;

const RETRY_DELAY_MS = 1000;
const EARLY_FINDINGS = 3;
/** So many failures in a row are no fault of the traces. */
const MAX_FAILURES_IN_A_ROW = 8;

const WORTH_A_RETRY: readonly ProblemKind[] = ["provider-failed", "stream-cut", "disconnected"];
/** These may concern one subject alone. Any other pauses the scan. */
const OF_ONE_SUBJECT: readonly ProblemKind[] = [...WORTH_A_RETRY, "invalid", "phoenix-failed", "not-found"];

/** One stretch of a scan's work, from a start or a resume to an end or a pause. It keeps `scan` up to date. */
export class ScanRun {
  readonly #failed = new AbortController();
  readonly #signal: AbortSignal;
  readonly #phoenix: PhoenixClient;
  readonly #pace: Pace;
  readonly #writePrompt: (reading: Reading) => Promise<Prompt>;
  readonly #pending = new Set<Promise<void>>();
  #pendingCharacters = 0;
  /** Subjects that an earlier stretch could not read. */
  #unread = new Map<string, Finding>();
  #failuresInARow = 0;
  readonly #unsaved: Finding[] = [];
  #lastSave: Promise<void> = Promise.resolve();

  constructor(
    private readonly scan: Scan,
    private readonly setting: RunSetting,
    private readonly stop: AbortSignal,
  ) {
    this.#signal = AbortSignal.any([stop, this.#failed.signal]);
    this.#phoenix = new PhoenixClient(setting.host.phoenix(scan.phoenix), this.#signal);
    this.#pace = new Pace(scan.model, this.#signal);
    this.#writePrompt = promptWriter(scan, setting.host);
  }

  /** Resolves once each subject has a finding. Rejects, with all that it got stored, if it is stopped or cannot go on. */
  async finish(): Promise<void> {
    const batches = chunk(await this.#remainingIds(), IDS_PER_LOOKUP);
    const load = async (): Promise<void> => {
      for (let ids = batches.shift(); ids; ids = batches.shift()) await this.#load(ids);
    };
    await Promise.all(range(LOADERS).map(() => load().catch((error: unknown) => this.#failed.abort(error))));
    await Promise.all(this.#pending);
    this.#signal.throwIfAborted();
  }

  async #remainingIds(): Promise<string[]> {
    const { scan, setting } = this;
    const [{ ids }, findings] = await Promise.all([setting.store.body(scan.id), setting.store.findings(scan.id)]);
    const unread = findings.filter((finding) => !isRead(finding));
    const tried = new Set(findings.map(({ id }) => id));
    scan.tally = tallyOf(scan.form, findings);
    this.#unread = new Map(unread.map((finding) => [finding.id, finding]));
    return [...ids.filter((id) => !tried.has(id)), ...this.#unread.keys()];
  }

  async #load(ids: string[]): Promise<void> {
    const left = new Set(ids);
    try {
      for await (const loaded of loadSubjects(this.#phoenix, ids)) {
        const isUnread = "unread" in loaded;
        left.delete(isUnread ? loaded.id : loaded.subject.id);
        if (isUnread) this.#start(this.#record(loaded), 0);
        else
          this.#start(
            this.#answer(loaded),
            sumBy(loaded.recording.traces, ({ spans }) => sumBy(spans, sizeOf)),
          );
        while (this.#pending.size >= MAX_PENDING || this.#pendingCharacters > MAX_PENDING_CHARACTERS) {
          await Promise.race(this.#pending);
        }
        this.#signal.throwIfAborted();
      }
    } catch (error) {
      if (!this.#concernsOneSubject(error)) throw error;
      // One trace that Phoenix fails on must not take its batch with it.
      for (const id of left) await (ids.length > 1 ? this.#load([id]) : this.#giveUpOn({ id }, error));
    }
  }

  #start(work: Promise<void>, characters: number): void {
    const settled = work
      .catch((error: unknown) => this.#failed.abort(error))
      .then(() => {
        this.#pending.delete(settled);
        this.#pendingCharacters -= characters;
      });
    this.#pending.add(settled);
    this.#pendingCharacters += characters;
  }

  async #answer(reading: Reading): Promise<void> {
    const { asking } = this.setting;
    const prompt = await this.#writePrompt(reading);
    while (asking.has(prompt.key)) await unlessAborted(asking.get(prompt.key) ?? Promise.resolve(), this.#signal);
    const answered = this.#recallOrAsk(reading, prompt).finally(() => asking.delete(prompt.key));
    asking.set(prompt.key, answered.catch(noop));
    await answered;
  }

  async #recallOrAsk(reading: Reading, prompt: Prompt): Promise<void> {
    const { subject } = reading;
    const { key, system } = prompt;
    const known = await this.setting.recall(key);
    if (known) return this.#record({ ...subject, ...verdictOf(known), key, reused: true });
    return judge(this.scan, reading, prompt, (text) => this.#askTwice(system, text)).then(
      (verdict) => {
        this.#failuresInARow = 0;
        return this.#record({ ...subject, ...verdict, key });
      },
      (error: unknown) => this.#giveUpOn(subject, error),
    );
  }

  async #askTwice(system: string, text: string): Promise<string> {
    const ask = (): Promise<string> => this.#pace.run(() => this.#ask(system, text));
    return ask().catch(async (error: unknown) => {
      if (!WORTH_A_RETRY.includes(toProblem(error).kind)) throw error;
      await delay(RETRY_DELAY_MS, { signal: this.#signal });
      return ask();
    });
  }

  async #ask(system: string, text: string): Promise<string> {
    const { scan } = this;
    if (scan.usage.input > (scan.tokenLimit ?? Infinity)) {
      const counts = `${formatCount(scan.usage.input)} input tokens, against an estimate of ${formatCount(scan.estimate)}`;
      throw new PerchError("interrupted", `It has used ${counts}. Resume it to read the rest all the same.`);
    }
    const onReplying = (): void => this.#pace.open();
    // A pause lets the requests that are out finish, since they are paid for.
    const reply = await this.setting.host.askModel({ scan, system, text, signal: this.stop, onReplying });
    scan.usage.input += reply.usage?.input ?? estimateTokens(system + text);
    scan.usage.output += reply.usage?.output ?? estimateTokens(reply.text);
    return reply.text;
  }

  #concernsOneSubject(error: unknown): boolean {
    return !this.#signal.aborted && OF_ONE_SUBJECT.includes(toProblem(error).kind);
  }

  async #giveUpOn(subject: Subject, error: unknown): Promise<void> {
    if (!this.#concernsOneSubject(error)) throw error;
    const { kind, message } = toProblem(error);
    // Those that failed before may well fail together again.
    const isRunOfFailures = !this.#unread.has(subject.id) && ++this.#failuresInARow >= MAX_FAILURES_IN_A_ROW;
    await this.#record({ ...subject, unread: message });
    if (isRunOfFailures) throw new PerchError(kind, `${MAX_FAILURES_IN_A_ROW} in a row could not be read. ${message}`);
  }

  /** Findings that arrive during one write go together in the next. */
  #record(finding: Finding): Promise<void> {
    if (this.#unsaved.push(finding) === 1)
      this.#lastSave = this.#lastSave.then(() => this.#save(this.#unsaved.splice(0)));
    return this.#lastSave;
  }

  async #save(findings: Finding[]): Promise<void> {
    const { scan, setting } = this;
    for (const finding of findings) {
      const replaced = this.#unread.get(finding.id);
      if (replaced) countIn(scan.tally, replaced, -1);
      countIn(scan.tally, finding, 1);
      if (isRead(finding) && answerOf(finding) !== false && scan.early.length < EARLY_FINDINGS) {
        scan.early.push({
          id: finding.id,
          traceId: finding.traceId,
          answer: answerOf(finding),
          reason: finding.reason,
        });
      }
    }
    await setting.store.save(scan, findings);
    setting.onProgress();
  }
}
