import type { Problem } from "@/lib/problem";
import type { PhoenixConnection } from "@/phoenix/client";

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
interface Correction {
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
  /** How many spans it had, which tells later whether it has grown. */
  spanCount?: number;
}

/** `key` is a digest of all that determined the answer. */
export type ReadFinding = Subject & Verdict & { key: string; reused?: true };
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
  /** The chat, or the run of `perch sh`, that started it. */
  chatId: string;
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
  /** Input tokens, as estimated before it started. */
  estimate: number;
  /** Whether the user accepted its cost. If not, it counts against its chat's budget. */
  accepted: boolean;
  /** Past this many input tokens the estimate was wrong, and the scan pauses. */
  tokenLimit?: number;
  /** Tokens as the provider counted them. */
  usage: { input: number; output: number };
  /** The first few findings, other than a "no". */
  early: { id: string; traceId?: string; answer: Answer; reason: string }[];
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
  /** Another model of the same provider. */
  model?: string;
  sample?: number;
  seed?: string;
  /** Saves the question under this name. Subjects that its earlier runs have read are left out. */
  name?: string;
  acceptsCost?: boolean;
}

/** What a script can do with the scans of its Phoenix. Where one takes an id, a saved scan's name gives its latest run. */
export interface ScanCalls {
  /** Resolves once the cost is accepted and the scan is stored, or with nothing if a saved scan has nothing new to read. */
  startScan(order: ScanOrder): Promise<Scan | undefined>;
  /** Goes on with a scan that is paused or cancelled, once the cost of the rest is accepted. */
  continueScan(scanId: string, acceptsCost: boolean): Promise<Scan>;
  /** Resolves once the scan is done, cancelled or paused. */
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

export interface ModelCall {
  scan: Pick<Scan, "model" | "phoenix" | "temporary">;
  system: string;
  text: string;
  signal: AbortSignal;
  /** The reply has begun, so the provider has cached the system message. */
  onReplying?(): void;
}

export interface ModelReply {
  text: string;
  usage?: Scan["usage"];
}

/** What scans need of the place where they run. */
export interface ScanHost {
  /** Without one, every scan is kept in memory. */
  store?: ScanStore;
  phoenix(baseUrl: string): PhoenixConnection;
  projectNotes?(phoenix: string, projectId: string): Promise<string>;
  askModel(call: ModelCall): Promise<ModelReply>;
}
