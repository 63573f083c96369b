import { Clock, X } from "lucide-react";
import type { ReactElement } from "react";
import type { ChatRecord } from "@/chat/types";
import { IconButton } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { clip } from "@/lib/text";

const MAX_SHOWN_LENGTH = 200;

export function Queue({ chat, onChange }: { chat: ChatRecord; onChange(): void }): ReactElement {
  return (
    <ol aria-label="Queued messages" className="flex max-h-28 flex-col gap-1 overflow-y-auto empty:hidden">
      {chat.queue.map(({ id, input: { text, attachments = [] } }) => {
        const summary = clip(text || attachments.map(({ name }) => name).join(", "), MAX_SHOWN_LENGTH);
        return (
          <li key={id} title={summary} className="flex items-center gap-1.5 rounded-lg bg-surface pl-2.5">
            <Clock size={13} aria-hidden className="shrink-0 text-muted" />
            <span className="shrink-0 text-muted text-xs">Queued</span> <span className="grow truncate">{summary}</span>
            <IconButton
              icon={X}
              label={`Remove queued message ${summary}`}
              onClick={() => engine.unqueue(chat.id, id).then(onChange, reportError)}
            />
          </li>
        );
      })}
    </ol>
  );
}
