import { type ReactElement, use } from "react";
import { type Change, isWaiting } from "@/changes/change";
import { ChatScope } from "@/components/conversation/chat-scope";
import { onDemand } from "@/components/ui/on-demand";
import { useChanges } from "./use-changes";

const ChangeCard = onDemand(async () => (await import("./change-card")).ChangeCard);

/** One that is not yet put to the user may never be: bypass can apply it, and its script can be stopped. */
const hasCard = (change: Change): boolean => change.state !== "staged" || isWaiting(change);

/** The cards under the step that staged them. */
export function StepCards({ ids }: { ids: string[] }): ReactElement | undefined {
  const { chatId, phoenix } = use(ChatScope);
  const changes = useChanges(phoenix);
  if (!changes) return undefined;
  const staged = ids.flatMap((id) => changes.find((change) => change.id === id) ?? []);
  return (
    <div className="flex flex-col gap-2 py-1.5 empty:hidden">
      {staged.filter(hasCard).map((change) => {
        const isOthers = change.chatId !== chatId;
        const origin = isOthers && "From the chat that this one was copied from. Changes lists it too.";
        return <ChangeCard key={change.id} change={change} readOnly={isOthers} origin={origin} />;
      })}
      {staged.length < ids.length && (
        <p className="text-muted text-xs italic">
          This step proposed a change that is not on record here, so it cannot be approved or undone.
        </p>
      )}
    </div>
  );
}

interface TerminalCardsProps {
  chatId: string;
  phoenix: string;
  /** When the script that they follow began, and the next one. Before the first script, only waiting cards show. */
  from?: number;
  until?: number;
}

export function TerminalCards({ chatId, phoenix, from, until = Infinity }: TerminalCardsProps): ReactElement[] {
  return (useChanges(phoenix) ?? [])
    .filter((change) => change.chatId === chatId && change.fromTerminal && change.createdAt < until)
    .filter((change) => (from === undefined ? isWaiting(change) : change.createdAt >= from && hasCard(change)))
    .reverse()
    .map((change) => <ChangeCard key={change.id} change={change} />);
}
