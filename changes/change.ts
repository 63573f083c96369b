import type { Outcome } from "./kind";
import type { Preview, PreviewBlock } from "./preview";

/**
 * `staged` → `rejected`, or `applying` → `applied` → `undoing` → `undone`.
 * From `applying`: `failed` if nothing was written, `interrupted` if the connection was lost and something may have been.
 * From `interrupted`: `applying` again, or `dismissed` to leave Phoenix as it is.
 */
export type ChangeState =
  "staged" | "rejected" | "applying" | "applied" | "failed" | "interrupted" | "dismissed" | "undoing" | "undone";

/** Who asked for a change. */
export interface ChangeOrigin {
  phoenix: string;
  chatId: string;
  /** Kept in memory only. */
  temporary: boolean;
  /** The chat's tab, for a change to the page. */
  tabId?: number;
  /** The user's own script staged it, and not a step of the chat. */
  fromTerminal?: boolean;
}

/** What a list needs of a change. */
export interface Change extends ChangeOrigin, Omit<Preview, "blocks"> {
  id: string;
  kind: string;
  createdAt: number;
  state: ChangeState;
  /** Counts previews. An acceptance names the one that the user saw. */
  revision: number;
  /** It has been put to the user. Until then its script may still be stopped, or bypass may apply it. */
  offered?: boolean;
  edited?: boolean;
  /** Its target moved between the preview and the acceptance. */
  outdated?: boolean;
  /** Why it was previewed again, rejected or not written, or why Undo was refused. */
  note?: string;
  outcome?: Outcome;
  appliedAt?: number;
  /** While `interrupted`: accepting again looks up what was written, and writes the rest. */
  resumable?: boolean;
  /** Set by a shared store: another engine is deciding or writing it, so here it can only be read. */
  heldElsewhere?: boolean;
}

export function isWaiting({ state, offered }: Change): boolean {
  return state === "staged" && offered === true;
}

/** Only a finished write knows all that it wrote, so an interrupted one is undone by way of finishing it. */
export function canUndo({ state, irreversible, resumable }: Change): boolean {
  return (
    !irreversible && (state === "applied" || state === "undoing" || (state === "interrupted" && resumable === true))
  );
}

/** The rest, which can be large. A store may keep it as JSON: compare its parts with `isSameJson`. */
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
  readChange(id: string): Promise<{ change: Change; blocks: PreviewBlock[] }>;
  /** Apart from the blocks, since both can be large. */
  readPayload(id: string): Promise<unknown>;
  /** Resolves once it has been applied, has failed, or waits again because its target moved. */
  acceptChange(id: string, revision: number): Promise<void>;
  rejectChange(id: string, reason?: string): Promise<void>;
  /** Gives up on an interrupted change. What it wrote stays. */
  dismissChange(id: string): Promise<void>;
  /** Previews the change again with this payload. An invalid one is refused, and the change stays as it was. */
  editChange(id: string, payload: unknown): Promise<void>;
  /** Rejects with the reason if it cannot be undone. */
  undoChange(id: string): Promise<void>;
}
