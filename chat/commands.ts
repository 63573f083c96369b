import type { ModelChoice } from "@/agent/models";
import type { PageContext } from "@/page/context";
import type { ShellOutput } from "@/shell/types";
import type { Answers } from "@/tools/tool";
import type { ChatListing, ChatOptions, Rating, UserInput } from "./types";

export interface ChatQuery {
  phoenix: string;
  search?: string;
  /** Only chats last updated before this time: the `updatedAt` of the previous page's last chat. */
  before?: number;
  limit: number;
}

/** All that a view can ask of the engine. Arguments and results are JSON, so that they cross a Port. */
export interface ChatCommands {
  /** The chat that was last in use on this Phoenix, or a new one. */
  currentChat(phoenix: string): Promise<string>;
  /** Resolves with its id. It is stored from its first message or draft on. */
  createChat(phoenix: string): Promise<string>;
  /** Newest first. */
  listChats(query: ChatQuery): Promise<ChatListing[]>;
  /** `temporary` can change only before the first message. */
  configure(chatId: string, options: ChatOptions): Promise<void>;
  deleteChat(chatId: string): Promise<void>;
  exportChat(chatId: string, format: "markdown" | "json"): Promise<string>;
  /** Resolves with the id of the new chat. */
  importChat(phoenix: string, json: string): Promise<string>;

  /** Reads ahead what a message from this page will need, so that sending it starts at once. */
  prepare(chatId: string, page?: PageContext, tabId?: number): Promise<void>;
  /** Resolves once the message is stored, and clears the draft. During a turn the message is queued. */
  send(chatId: string, input: UserInput): Promise<void>;
  unqueue(chatId: string, queuedId: string): Promise<void>;
  stop(chatId: string): Promise<void>;
  /** Goes on from the last finished step; after a finished turn, writes the last answer again. */
  retry(chatId: string): Promise<void>;
  answer(chatId: string, questionId: string, answers: Answers): Promise<void>;
  /** Drops what follows an assistant's message. A user's message goes too, and its text becomes the draft. */
  rewind(chatId: string, messageId: string): Promise<void>;
  /** Like `rewind`, in a copy of the chat. Resolves with the copy's id. */
  branch(chatId: string, messageId: string): Promise<string>;
  /** Annotates the trace of a recorded answer. `null` takes the rating back. */
  rate(chatId: string, messageId: string, rating: Rating | null): Promise<void>;

  /** Makes one tiny call the way a chat would, and rejects with the reason if it fails. */
  testModel(model: ModelChoice | undefined, phoenix?: string): Promise<void>;

  /** The Terminal tab: the chat's own shell and workspace, with no model. */
  runScript(chatId: string, script: string, page?: PageContext): Promise<ShellOutput>;
  stopScript(chatId: string): Promise<void>;
  /** Resolves with the file's contents in base64. */
  readFile(chatId: string, path: string): Promise<string>;
}
