import clsx from "clsx";
import { Braces, CirclePause, Ellipsis, FileText, MessageCircleDashed, Pencil, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ChatListing } from "@/chat/types";
import { openChat } from "@/components/app/view-state";
import { IconButton } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Spinner } from "@/components/ui/spinner";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { RenameDialog } from "./rename-dialog";
import { exportChat } from "./transfer";

function Mark({ chat: { activity, unseen } }: { chat: ChatListing }): ReactElement | null {
  if (activity === "waiting")
    return <CirclePause size={14} role="img" aria-label="Waiting for you" className="shrink-0 text-warning" />;
  if (activity !== "idle") return <Spinner label="Running" />;
  return unseen ? (
    <span role="img" aria-label="Unseen" className="mx-0.75 size-2 shrink-0 rounded-full bg-accent" />
  ) : null;
}

export function ChatRow({ chat, current }: { chat: ChatListing; current: boolean }): ReactElement {
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const closeDialog = (): void => setDialog(undefined);
  const title = chat.title || "New chat";
  return (
    <li className={clsx("group flex items-start rounded hover:bg-hover", current && "bg-surface")}>
      <button
        type="button"
        aria-current={current}
        onClick={() => openChat(chat.id)}
        className="min-w-0 flex-1 cursor-pointer rounded p-1.5 text-left -outline-offset-2"
      >
        <span className="flex items-center gap-1.5">
          {chat.temporary && (
            <MessageCircleDashed size={14} role="img" aria-label="Temporary" className="shrink-0 text-muted" />
          )}
          <span title={title} className={clsx("flex-1 truncate", chat.unseen && "font-semibold")}>
            {title}
          </span>
          <Mark chat={chat} />
        </span>
        {chat.excerpt && <span className="wrap-anywhere line-clamp-2 text-muted text-xs">{chat.excerpt}</span>}
      </button>
      <Menu
        trigger={
          <IconButton
            icon={Ellipsis}
            label={`Options for ${title}`}
            className="my-0.5 opacity-0 pointer-coarse:opacity-100 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100"
          />
        }
      >
        <MenuItem onSelect={() => setDialog("rename")}>
          <Pencil size={14} aria-hidden /> Rename
        </MenuItem>
        <MenuItem onSelect={() => exportChat(chat, "markdown").catch(reportError)}>
          <FileText size={14} aria-hidden /> Export as Markdown
        </MenuItem>
        <MenuItem onSelect={() => exportChat(chat, "json").catch(reportError)}>
          <Braces size={14} aria-hidden /> Export as JSON
        </MenuItem>
        <MenuItem onSelect={() => setDialog("delete")}>
          <Trash2 size={14} aria-hidden className="text-danger" /> Delete
        </MenuItem>
      </Menu>
      {dialog === "rename" && <RenameDialog chat={chat} onClose={closeDialog} />}
      {dialog === "delete" && (
        <ConfirmDialog
          title="Delete the chat?"
          text={`“${title}” and its files are deleted for good.`}
          action="Delete"
          onConfirm={() => engine.deleteChat(chat.id)}
          onClose={closeDialog}
        />
      )}
    </li>
  );
}
