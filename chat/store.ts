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
}

/** One atomic write to a chat. */
export interface ChatCommit {
  record: ChatRecord;
  /** Replaces the messages from position `from` on. */
  messages?: { from: number; items: ChatMessage[] };
  /** Replaces the file versions from position `from` on. */
  files?: { from: number; items: FileVersion[] };
}

export interface ChatStore {
  load(chatId: string): Promise<StoredChat | undefined>;
  commit(commit: ChatCommit): Promise<void>;
  delete(chatId: string): Promise<void>;
  /** Newest first. */
  list(query: ChatQuery): Promise<ChatListing[]>;
  /** The chats whose turn was under way when their engine ended, or whose outcome nobody has seen. */
  unsettled(): Promise<ChatRecord[]>;
}
