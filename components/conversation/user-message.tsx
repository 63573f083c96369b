import { isEqual } from "es-toolkit";
import { Paperclip } from "lucide-react";
import { memo, type ReactElement } from "react";
import { textOf } from "@/chat/messages";
import type { ChatMessage } from "@/chat/types";
import { MessageActions } from "./message-actions";

const TAG = "flex h-5 min-w-0 max-w-56 items-center gap-1 rounded border border-line px-1.5 text-muted text-xs";

interface UserMessageProps {
  message: ChatMessage;
  /** The user's message before this one. Chips show only where they have changed since. */
  previous: ChatMessage | undefined;
  busy: boolean;
}

export const UserMessage = memo(({ message, previous, busy }: UserMessageProps): ReactElement => {
  const { chips: sent = [], attachments = [] } = message.metadata ?? {};
  const chips = isEqual(sent, previous?.metadata?.chips) ? [] : sent;
  const text = textOf(message);
  return (
    <article aria-label="Your message" className="group/message flex flex-col items-end pt-2 pl-6">
      {chips.length + attachments.length > 0 && (
        <ul aria-label="Sent with it" className="mb-1 flex max-w-full flex-wrap justify-end gap-1">
          {chips.map(({ key, kind, label }) => (
            <li key={key} title={`${kind}: ${label}`} className={TAG}>
              <span className="shrink-0">{kind}</span> <span className="truncate text-ink">{label}</span>
            </li>
          ))}
          {attachments.map(({ path }) => (
            <li key={path} title={path} className={TAG}>
              <Paperclip size={11} aria-hidden className="shrink-0" />
              <span className="truncate text-ink">{path.split("/").at(-1)}</span>
            </li>
          ))}
        </ul>
      )}
      {text && (
        <p className="wrap-anywhere max-w-full whitespace-pre-wrap rounded-lg bg-hover px-3 py-1.5 leading-relaxed">
          {text}
        </p>
      )}
      <MessageActions message={message} text={() => text} busy={busy} />
    </article>
  );
});
