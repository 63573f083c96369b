import { Chat } from "@ai-sdk/react";
import { createStore } from "zustand";
import type { ChatMessage, ChatRecord, ChatUpdate, WorkspaceFile } from "@/chat/types";
import { watchChat } from "@/extension/hub/view-link";

/** A chat that the engine owns, in the shape that `useChat` reads. Nothing is sent through it. */
export class MirroredChat extends Chat<ChatMessage> {
  /** All but the messages. `record` arrives once those are complete. */
  readonly facts = createStore<{ record?: ChatRecord; files: WorkspaceFile[] }>(() => ({ files: [] }));
  readonly close: () => void;

  constructor(id: string, onDeleted: () => void) {
    super({ id });
    this.close = watchChat(id, (update) => (update.deleted ? onDeleted() : this.apply(update)));
  }

  private apply({ messages, record, files }: ChatUpdate): void {
    if (messages) this.messages = this.messages.slice(0, messages.from).concat(messages.items);
    if (files) this.facts.setState({ files });
    if (record) this.facts.setState({ record });
  }
}
