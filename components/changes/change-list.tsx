import { sortBy } from "es-toolkit";
import { type ReactElement, useState } from "react";
import { type Change, isWaiting } from "@/changes/change";
import { openChat } from "@/components/app/view-state";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ChangeCard } from "./change-card";
import { TextButton } from "./texts";

const PAGE_CHANGES = 20;

const time = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

interface ChangeListProps {
  changes: Change[];
  chatId: string;
  onClose(): void;
}

/** What waits for the user, then all that Perch has changed on this Phoenix. */
export function ChangeList({ changes, chatId, onClose }: ChangeListProps): ReactElement {
  const [shown, setShown] = useState(PAGE_CHANGES);
  // These keep their places as they are decided.
  const [asked] = useState(() => new Set(changes.filter(isWaiting).map(({ id }) => id)));
  const isAsked = (change: Change): boolean => asked.has(change.id) || isWaiting(change);
  const listed = sortBy(
    changes.filter(
      (change) => isAsked(change) || !["staged", "rejected", "failed", "dismissed"].includes(change.state),
    ),
    [
      (change) =>
        isAsked(change) ? change.createdAt - Number.MAX_SAFE_INTEGER : -(change.appliedAt ?? change.createdAt),
    ],
  );

  const originOf = (change: Change): ReactElement => (
    <>
      {time.format(change.appliedAt ?? change.createdAt)}
      {change.chatId !== chatId && " · "}
      {change.chatId !== chatId &&
        (isWaiting(change) ? (
          <TextButton onClick={() => openChat(change.chatId).then(onClose)}>Open its chat</TextButton>
        ) : (
          "another chat"
        ))}
    </>
  );

  return (
    <Dialog title="Changes" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and takes the first focus from Accept and Undo */}
      <div tabIndex={0} className="-m-1 flex min-h-0 flex-col gap-2 overflow-y-auto p-1 outline-none">
        {listed.length === 0 && <p className="text-muted">Perch has changed nothing on this Phoenix.</p>}
        {listed.slice(0, shown).map((change) => (
          <ChangeCard key={change.id} change={change} origin={originOf(change)} />
        ))}
        {listed.length > shown && <Button onClick={() => setShown(shown + PAGE_CHANGES)}>Show older</Button>}
      </div>
    </Dialog>
  );
}
