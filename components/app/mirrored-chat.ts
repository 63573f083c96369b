import { Chat } from "@ai-sdk/react";
import { throttle } from "es-toolkit";
import { createStore } from "zustand";
import type { ChatMessage, ChatRecord, WorkspaceFile } from "@/chat/types";
import { watchChat } from "@/extension/hub/view-link";

/** A view shares its thread with the engine. Drawing a little later lets a quick step reach the model first. */
const FRAME_MS = 50;

/** A chat that the engine owns, in the shape that `useChat` reads. Nothing is sent through it. */
export class MirroredChat extends Chat<ChatMessage> {
  /** All but the messages. */
  readonly facts = createStore<{ record?: ChatRecord; files: WorkspaceFile[] }>(() => ({ files: [] }));

  /** Keeps it current until the returned function is called. */
  follow(onDeleted: () => void): () => void {
    let received: ChatMessage[] = [];
    // A long chat arrives in pieces, and the last has the record.
    let complete = false;
    const show = (): void => {
      this.messages = received;
    };
    const showSoon = throttle(show, FRAME_MS, { edges: ["trailing"] });
    const unwatch = watchChat(this.id, ({ messages, record, files, deleted }) => {
      if (deleted) return onDeleted();
      if (messages) received = received.slice(0, messages.from).concat(messages.items);
      if (record && (!complete || this.messages !== received)) show();
      else if (messages && complete) showSoon();
      complete ||= record !== undefined;
      if (files) this.facts.setState({ files });
      if (record) this.facts.setState({ record });
    });
    return () => {
      unwatch();
      showSoon.cancel();
    };
  }
}
