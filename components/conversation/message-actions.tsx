import clsx from "clsx";
import { GitBranch, RefreshCw, Undo2 } from "lucide-react";
import { type ReactElement, type ReactNode, use, useState } from "react";
import type { ChatMessage } from "@/chat/types";
import { openChat } from "@/components/app/view-state";
import { RewindDialog } from "@/components/changes/rewind-dialog";
import { IconButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { ChatScope } from "./chat-scope";

interface MessageActionsProps {
  message: ChatMessage;
  text(): string;
  /** The chat's last answer: nothing follows it to rewind, and its buttons stay in sight. */
  latest?: boolean;
  canRetry?: boolean;
  /** A turn is under way, so the history must stay as it is. */
  busy: boolean;
  /** Further buttons. */
  children?: ReactNode;
}

export function MessageActions({ message, text, latest, canRetry, busy, children }: MessageActionsProps): ReactElement {
  const { chatId } = use(ChatScope);
  const [rewinding, setRewinding] = useState(false);
  const own = message.role === "user";
  return (
    <div
      className={clsx(
        "flex [&_svg]:size-3.5",
        own ? "justify-end" : "-ml-1.75",
        !latest && "opacity-0 focus-within:opacity-100 group-hover/message:opacity-100 pointer-coarse:opacity-100",
      )}
    >
      <CopyButton label={own ? "Copy message" : "Copy answer"} text={text} />
      {canRetry && (
        <IconButton icon={RefreshCw} label="Retry" onClick={() => engine.retry(chatId).catch(reportError)} />
      )}
      {!latest && <IconButton icon={Undo2} label="Rewind to here" disabled={busy} onClick={() => setRewinding(true)} />}
      <IconButton
        icon={GitBranch}
        label="Branch from here"
        disabled={busy}
        onClick={() => openChat(engine.branch(chatId, message.id))}
      />
      {children}
      {rewinding && <RewindDialog message={message} onClose={() => setRewinding(false)} />}
    </div>
  );
}
