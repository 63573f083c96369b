import type { Problem } from "@/lib/problem";

/** What kind of answer a question takes. A score runs from 0 to 1. */
export type AnswerForm =
  { type: "yes-no" } | { type: "label"; labels: string[] } | { type: "score" } | { type: "text" };

export type Answer = boolean | number | string;

export interface Quote {
  spanId: string;
  text: string;
  /** The span holds this text. A quote that it does not hold is never evidence. */
  verified: boolean;
}

/** A user's word on a finding. It is a thumb up if `answer` is the model's own. */
export interface Correction {
  answer: Answer;
  at: number;
}

/** What the model said of one subject. */
export interface Verdict {
  answer: Answer;
  reason: string;
  quotes: Quote[];
  /** Set if the subject was too long for one request. */
  parts?: number;
  correction?: Correction;
}

/** What was read. Of an id that names nothing, only `id` is known. */
export interface Subject {
  /** A trace's hex id, a session's own id, or an experiment run's node id. */
  id: string;
  kind?: "trace" | "session" | "run";
  /** The trace itself, a session's first, or a run's if it has one. */
  traceId?: string;
  /** The root span of that trace. */
  rootSpanId?: string;
  project?: { id: string; name: string };
  /** ISO 8601, UTC. */
  startTime?: string;
}

/** `key` is a digest of all that determined the answer. */
export type ReadFinding = Subject & Verdict & { key: string };
export type UnreadFinding = Subject & { unread: string };
export type Finding = ReadFinding | UnreadFinding;

export interface ScanModel {
  /** Both are absent where the backend picks the model. */
  provider?: string;
  name?: string;
  contextTokens: number;
}

export interface Tally {
  read: number;
  unread: number;
  /** Of `read`, those that an earlier scan had paid for. */
  reused: number;
  /** By "yes" and "no", or by label, with corrections applied. Empty for scores and texts. */
  answers: Record<string, number>;
  scoreSum: number;
}

/** A scan without its ids and findings: small enough to store and show at each step. */
export interface Scan {
  id: string;
  /** Base URL of its Phoenix. */
  phoenix: string;
  /** The chat that started it. `perch sh` has none. */
  chatId?: string;
  /** Kept in memory only. */
  temporary: boolean;
  /** Set on each run of a saved scan. */
  name?: string;
  question: string;
  form: AnswerForm;
  model: ScanModel;
  createdAt: number;
  status: "running" | "paused" | "cancelled" | "done";
  /** Why it is paused. */
  problem?: Problem;
  /** How many subjects it reads. */
  total: number;
  /** How many it was given. Above `total`, it is a random sample of them. */
  population: number;
  tally: Tally;
  /** Tokens as the provider counted them. */
  usage: { input: number; output: number };
  /** The first few findings, other than a "no". */
  early: { id: string; answer: Answer; reason: string }[];
}

/** A scan's input, which never changes. */
export interface ScanBody {
  ids: string[];
}

/** Findings come in the order of the ids. A scan that is not done lacks some. */
export interface ScanResults {
  scan: Scan;
  findings: Finding[];
}

export interface ScanStore {
  /** Stores a new scan. */
  create(scan: Scan, body: ScanBody): Promise<void>;
  /** Stores the scan together with these findings, each in place of any with its id. */
  save(scan: Scan, findings: readonly Finding[]): Promise<void>;
  load(scanId: string): Promise<Scan | undefined>;
  body(scanId: string): Promise<ScanBody>;
  findings(scanId: string): Promise<Finding[]>;
  /** Every scan, of any Phoenix. */
  list(): Promise<Scan[]>;
  /** The latest finding with this key, in any scan. */
  recall(key: string): Promise<ReadFinding | undefined>;
  /** What other jobs work out from a scan, such as its themes, as JSON. */
  saveExtra(scanId: string, name: string, value: unknown): Promise<void>;
  extra(scanId: string, name: string): Promise<unknown>;
  delete(scanId: string): Promise<void>;
}

/** What `scan` asks for. */
export interface ScanOrder {
  ids: string[];
  question: string;
  form: AnswerForm;
  /** A model's name, with `provider/` before it to change provider. */
  model?: string;
  sample?: number;
  seed?: string;
  /** Saves the question under this name. Subjects that its earlier runs have read are left out. */
  name?: string;
  acceptsCost?: boolean;
}

/** What a script can do with the scans of its Phoenix. Where one takes an id, a saved scan's name gives its latest run. */
export interface ScanCalls {
  /** Resolves once the cost is accepted and the scan is stored. */
  startScan(order: ScanOrder): Promise<Scan>;
  /** Goes on with a scan that is paused or cancelled, once the cost of the rest is accepted. */
  continueScan(scanId: string, acceptsCost: boolean): Promise<Scan>;
  /** Resolves once the scan is done or cancelled, or paused with nobody there to resume it. */
  awaitScan(scanId: string): Promise<Scan>;
  readScan(scanId: string): Promise<ScanResults>;
  /** Newest first. */
  listScans(): Promise<Scan[]>;
  /** One plain request to the scan's model. */
  askScanModel(scanId: string, system: string, text: string): Promise<string>;
  saveScanExtra(scanId: string, name: string, value: unknown): Promise<void>;
  readScanExtra(scanId: string, name: string): Promise<unknown>;
}

/** What a view can do. The topic "scans" tells it when to read again. */
export interface ScanCommands {
  /** Newest first. */
  listScans(query: { phoenix: string; chatId?: string }): Promise<Scan[]>;
  readScan(scanId: string): Promise<ScanResults>;
  readScanExtra(scanId: string, name: string): Promise<unknown>;
  cancelScan(scanId: string): Promise<void>;
  resumeScan(scanId: string): Promise<void>;
  /** `null` takes the correction back. */
  correctFinding(scanId: string, findingId: string, answer: Answer | null): Promise<void>;
}
