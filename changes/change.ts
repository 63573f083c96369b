import type { Outcome } from "./kind";
import type { Preview, PreviewBlock } from "./preview";

/**
 * `staged` → `rejected`, or `applying` → `applied` → `undoing` → `undone`.
 * From `applying`: `failed` if nothing was written, `interrupted` if the connection was lost and something may have been.
 */
export type ChangeState =
  "staged" | "rejected" | "applying" | "applied" | "failed" | "interrupted" | "undoing" | "undone";

/** Who asked for a change. */
export interface ChangeOrigin {
  phoenix: string;
  chatId: string;
  /** Kept in memory only. */
  temporary: boolean;
  /** The chat's tab, for a change to the page. */
  tabId?: number;
}

/** What a list needs of a change. */
export interface Change extends ChangeOrigin, Omit<Preview, "blocks"> {
  id: string;
  kind: string;
  createdAt: number;
  state: ChangeState;
  /** Counts previews. An acceptance names the one that the user saw. */
  revision: number;
  edited?: boolean;
  /** Why it was previewed again, rejected or not written, or why Undo was refused. */
  note?: string;
  outcome?: Outcome;
  /** While `interrupted`: accepting again looks up what was written, and writes the rest. */
  resumable?: boolean;
}

/** The rest, which can be large. */
export interface ChangeBody {
  payload: unknown;
  blocks: PreviewBlock[];
  plan: unknown;
  progress?: unknown;
  receipt?: unknown;
}

export interface StoredChange {
  change: Change;
  body: ChangeBody;
}

export interface ChangeQuery {
  phoenix: string;
  chatId?: string;
}

export interface ChangeStore {
  load(id: string): Promise<StoredChange | undefined>;
  /** Leaves the body as it is unless one is given. */
  save(change: Change, body?: ChangeBody): Promise<void>;
  list(query: ChangeQuery): Promise<Change[]>;
  delete(ids: string[]): Promise<void>;
}

/** All that a view can ask about changes. Only the extension's own pages reach these: no tool or command does. */
export interface ChangeCommands {
  /** Newest first. */
  listChanges(query: ChangeQuery): Promise<Change[]>;
  readChange(id: string): Promise<{ change: Change; payload: unknown; blocks: PreviewBlock[] }>;
  /** Resolves once it has been applied, has failed, or waits again because its target moved. */
  acceptChange(id: string, revision: number): Promise<void>;
  rejectChange(id: string, reason?: string): Promise<void>;
  /** Previews the change again with this payload. An invalid one is refused, and the change stays as it was. */
  editChange(id: string, payload: unknown): Promise<void>;
  /** Rejects with the reason if it cannot be undone. */
  undoChange(id: string): Promise<void>;
}
