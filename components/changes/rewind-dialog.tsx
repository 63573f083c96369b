import { orderBy } from "es-toolkit";
import { type MouseEvent, type ReactElement, use } from "react";
import { type Change, canUndo } from "@/changes/change";
import { stagedIds } from "@/chat/steps";
import type { ChatMessage } from "@/chat/types";
import { focusInput, useView } from "@/components/app/view-state";
import { ChatScope } from "@/components/conversation/chat-scope";
import { Outcome, useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { engine } from "@/extension/hub/view-link";
import { PerchError, toProblem } from "@/lib/problem";
import { isDeliberate } from "./is-deliberate";
import { useChanges } from "./use-changes";

/** What the steps after `message` wrote, newest first. */
function useWrittenAfter(message: ChatMessage): Change[] {
  const { chatId, phoenix } = use(ChatScope);
  const messages = useView.getState().chat?.messages ?? [];
  const dropped = messages.slice(messages.findIndex(({ id }) => id === message.id) + 1);
  const ids = new Set(dropped.flatMap(({ metadata }) => Object.values(metadata?.details ?? {}).flatMap(stagedIds)));
  const written = (useChanges(phoenix) ?? []).filter(
    (change) =>
      ids.has(change.id) && change.chatId === chatId && ["applied", "undoing", "interrupted"].includes(change.state),
  );
  return orderBy(written, [({ appliedAt, createdAt }) => appliedAt ?? createdAt], ["desc"]);
}

/** An older change may stand under a newer one, so the first refusal ends it. */
async function undoInOrder(changes: Change[]): Promise<void> {
  for (const { id, title } of changes) {
    await engine.undoChange(id).catch((error: unknown) => {
      throw new PerchError("invalid", `${title} was not undone, so the chat stays. ${toProblem(error).message}`);
    });
  }
}

export function RewindDialog({ message, onClose }: { message: ChatMessage; onClose(): void }): ReactElement {
  const { chatId } = use(ChatScope);
  const written = useWrittenAfter(message);
  const undoable = written.filter(canUndo);
  const action = useAction();
  const rewindAfterUndoing = (changes: Change[]) => (event: MouseEvent) => {
    if (!isDeliberate(event)) return;
    action.run(async () => {
      await undoInOrder(changes);
      await engine.rewind(chatId, message.id);
      onClose();
      focusInput();
    });
  };

  return (
    <Dialog title="Rewind the chat?" onClose={onClose}>
      <p className="text-muted">
        {message.role === "user"
          ? "This message returns to the input, and what follows it"
          : "What follows this answer"}{" "}
        is removed. The workspace goes back too. To keep both, branch instead.
      </p>
      {written.length > 0 && (
        <>
          <p>Since then Perch has made these changes, newest first. They stay unless you undo them.</p>
          <ul className="wrap-anywhere flex flex-col divide-y divide-line rounded-md border border-line text-[13px]">
            {written.map((change) => (
              <li key={change.id} className="px-2.5 py-1.5">
                {change.title}
                {!canUndo(change) && <span className="block text-danger text-xs">Cannot be undone</span>}
                {canUndo(change) && change.state === "interrupted" && (
                  <span className="block text-muted text-xs">Interrupted: Undo finishes it first</span>
                )}
              </li>
            ))}
          </ul>
        </>
      )}
      <Outcome of={action} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="danger" disabled={action.busy} onClick={rewindAfterUndoing([])}>
          {undoable.length > 0 ? "Rewind only" : "Rewind"}
        </Button>
        {undoable.length > 0 && (
          <Button variant="primary" disabled={action.busy} onClick={rewindAfterUndoing(undoable)}>
            Undo {undoable.length} and rewind
          </Button>
        )}
      </div>
    </Dialog>
  );
}
