import { CirclePause, FileDiff } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";
import { isWaiting } from "@/changes/change";
import type { ChatRecord } from "@/chat/types";
import { IconButton } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { useIdsInView } from "./in-sight";
import { useChanges } from "./use-changes";

const ChangeList = onDemand(async () => (await import("./change-list")).ChangeList);

const useIsListOpen = create<boolean>(() => false);
const openList = (): void => useIsListOpen.setState(true, true);

export function ChangesButton({ chat }: { chat: ChatRecord }): ReactElement {
  const changes = useChanges(chat.phoenix);
  const isOpen = useIsListOpen();
  return (
    <>
      <IconButton icon={FileDiff} label="Changes" onClick={openList} />
      {isOpen && changes && (
        <ChangeList changes={changes} chatId={chat.id} onClose={() => useIsListOpen.setState(false, true)} />
      )}
    </>
  );
}

/** Stands in for the waiting cards that are out of sight. It floats, so that no button moves when it appears. */
export function WaitingNotice({ chat }: { chat: ChatRecord }): ReactElement {
  const inView = useIdsInView();
  const isListOpen = useIsListOpen();
  const unseen = (useChanges(chat.phoenix) ?? []).filter((change) => isWaiting(change) && !inView.includes(change.id));
  const where = unseen.every(({ chatId }) => chatId !== chat.id) ? "in another chat" : "for you";
  return (
    <div role="status" className="pointer-events-none absolute inset-x-0 top-2 z-10 flex justify-center">
      {unseen.length > 0 && (
        <button
          type="button"
          onClick={openList}
          hidden={isListOpen}
          className="pointer-events-auto flex h-7 cursor-pointer items-center gap-1.5 rounded-full border border-warning/60 bg-raised px-3 text-xs starting:opacity-0 shadow-md transition-opacity delay-200 hover:bg-hover"
        >
          <CirclePause size={14} aria-hidden className="text-warning" />
          {unseen.length === 1 ? "1 change waits" : `${unseen.length} changes wait`} {where}
          <span className="font-medium text-accent">Review</span>
        </button>
      )}
    </div>
  );
}
