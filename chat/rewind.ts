import { pick } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import { ChatState } from "./chat-state";
import { textOf, withCallsInterrupted } from "./messages";
import { newRecord, nextUpdateTime } from "./record";
import type { StoredChat } from "./store";
import { toTitle } from "./title";

/** Takes a chat and its workspace back to a message. The user's own goes too: its text and files return to them. */
export function rewindTo(state: ChatState, messageId: string): void {
  const position = state.messages.findIndex(({ id }) => id === messageId);
  const message = state.messages[position];
  if (!message) throw new PerchError("not-found", "That message is no longer in the chat.");
  state.update({ problem: undefined, updatedAt: nextUpdateTime() });

  if (message.role !== "user" || message.metadata?.summary) {
    state.truncate(position + 1);
    state.setMessage(position, withCallsInterrupted(message));
    return;
  }
  const attached = new Set(message.metadata?.attachments?.map(({ path }) => path));
  const attachments = state.fileVersions.filter(
    (version) => version.position === position + 1 && attached.has(version.path),
  );
  state.truncate(position);
  state.editFiles(new Map(attachments.map(({ path, content }) => [path, content])));
  state.update({ draft: [textOf(message), state.record.draft].filter(Boolean).join("\n\n") });
}

/** A new chat: a copy of this one, taken back to a message. */
export function branchAt({ record, messages, fileVersions }: ChatState, messageId: string): StoredChat {
  const copy = new ChatState({
    record: {
      ...newRecord(record.phoenix, record.temporary),
      ...pick(record, ["model", "webSearch", "page", "ratings"]),
      title: toTitle(`Branch of ${record.title}`),
    },
    messages: [...messages],
    files: [...fileVersions],
  });
  rewindTo(copy, messageId);
  return copy.whole;
}
