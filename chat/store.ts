import type { ChatQuery } from "./commands";
import type { ChatListing, ChatMessage, ChatRecord } from "./types";

/** A workspace file as it stood from the time the chat had `position` messages. `null` content: deleted. */
export interface FileVersion {
  position: number;
  path: string;
  content: Uint8Array | null;
}

export interface StoredChat {
  record: ChatRecord;
  messages: ChatMessage[];
  /** Oldest first. */
  files: FileVersion[];
  /** In a shared store, counts the writes to its messages and files. */
  version?: number;
}

/** One atomic write to a chat. */
export interface ChatCommit {
  record: ChatRecord;
  /** Replaces the messages from position `from` on. */
  messages?: { from: number; items: ChatMessage[] };
  /** Replaces the file versions from position `from` on. */
  files?: { from: number; items: FileVersion[] };
  /** The chat as this engine last read or wrote it. A shared store refuses a commit that builds on an old version. */
  base?: Pick<StoredChat, "record" | "version">;
  /** The last message has changed only by the results of its tool calls. */
  answersCalls?: boolean;
}

/** Of a store that several engines use. One whose commit shows a turn under way holds that chat's lease. */
export interface Sharing {
  readonly client: string;
  /** How long a lease lasts unless it is renewed. */
  readonly leaseMs: number;
  renew(chatId: string): Promise<void>;
  /** The record, and what else has changed since `version`. Nothing if the chat has been deleted. */
  since(chatId: string, version: number): Promise<(ChatCommit & { version: number }) | undefined>;
}

export interface ChatStore {
  readonly sharing?: Sharing;
  load(chatId: string): Promise<StoredChat | undefined>;
  /** A shared store resolves with the new version, or rejects with a `conflict`. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a store of one engine's own has no versions.
  commit(commit: ChatCommit): Promise<number | void>;
  delete(chatId: string, version?: number): Promise<void>;
  /** Newest first. */
  list(query: ChatQuery): Promise<ChatListing[]>;
  /** The chats whose turn was under way when their engine ended, or whose outcome nobody has seen. */
  unsettled(): Promise<ChatRecord[]>;
}
