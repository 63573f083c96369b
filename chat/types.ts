import type { UIMessage } from "ai";
import type { ModelChoice } from "@/agent/models";
import type { Usage } from "@/agent/protocol";
import type { Problem } from "@/lib/problem";
import type { BriefingSection } from "@/page/briefing";
import type { Chip } from "@/page/chips";
import type { PageContext, PageObject } from "@/page/context";
import type { QuestionItem } from "@/tools/tool";

export interface WorkspaceFile {
  path: string;
  size: number;
}

export interface MessageMetadata {
  createdAt: number;
  /** User: what went with it, for the screen. */
  chips?: Chip[];
  attachments?: WorkspaceFile[];
  mentions?: PageObject[];
  /** For the model: how the context differs from what earlier messages told it. Absent until it has been read. */
  briefing?: BriefingSection[];
  /** For the model: what belongs to this message alone, such as a skill that it names. */
  enclosures?: BriefingSection[];
  /** User role, but written by a compaction: it stands in for all earlier messages. */
  summary?: true;
  /** Assistant: one message is one model step. */
  model?: ModelChoice;
  usage?: Usage;
  /** The stream was stopped or cut before its end. */
  incomplete?: true;
  /** The trace of its turn in the chat's Phoenix. */
  traceId?: string;
  /** What each tool showed for its card, by tool call id. */
  details?: Record<string, unknown>;
}

export type ChatMessage = UIMessage<MessageMetadata>;

export interface Attachment {
  name: string;
  mediaType: string;
  base64: string;
}

/** What the user sends. A leading `/name` loads that skill; `/compact` compacts. */
export interface UserInput {
  text: string;
  /** With the chips that the user removed already taken out. */
  page?: PageContext;
  /** The tab that shows that page. */
  tabId?: number;
  /** Objects picked with `@`. */
  mentions?: PageObject[];
  attachments?: Attachment[];
}

/** Something that the turn is waiting for the user to answer. */
export interface Question {
  id: string;
  items: QuestionItem[];
}

export type Rating = "up" | "down";

/** A chat without its messages. */
export interface ChatRecord {
  id: string;
  /** Base URL of the one Phoenix that this chat belongs to. */
  phoenix: string;
  /** Empty until the first message. */
  title: string;
  createdAt: number;
  updatedAt: number;
  temporary: boolean;
  /** Left out, the user's default. */
  model?: ModelChoice;
  webSearch: boolean;
  /** Changes that can be undone are applied without a click. */
  bypass: boolean;
  /** Skills that the user, not the model, has started with `/name`. */
  startedSkills: string[];
  draft: string;
  activity: "idle" | "working" | "compacting" | "waiting";
  questions: Question[];
  /** Messages typed during a turn, oldest first. */
  queue: { id: string; input: UserInput }[];
  /** Why the last turn ended early. `retry` picks it up where it stopped. */
  problem?: Problem;
  /** Why the last turn's trace did not arrive. */
  traceProblem?: string;
  /** What the user made of recorded answers, by trace id. */
  ratings?: Record<string, Rating>;
  /** A turn ended or needs the user, and no view has shown that. */
  unseen: boolean;
  /** The page of the latest message, which the shell's commands default to. */
  page?: PageContext;
  /** The tab of the latest message, which page actions act on. */
  tabId?: number;
}

export type ChatOptions = Partial<Pick<ChatRecord, "title" | "temporary" | "model" | "webSearch" | "bypass" | "draft">>;

export type ChatListing = Pick<ChatRecord, "id" | "title" | "updatedAt" | "temporary" | "activity" | "unseen"> & {
  /** In a search, the text around the first match. */
  excerpt?: string;
};

/** A watcher's first update has everything; later ones have what changed. */
export interface ChatUpdate {
  chatId: string;
  record?: ChatRecord;
  /** Replaces the messages from position `from` on. */
  messages?: { from: number; items: ChatMessage[] };
  files?: WorkspaceFile[];
  deleted?: true;
}
