import { Coins, type LucideIcon, TriangleAlert, Undo2 } from "lucide-react";
import type { FormEvent, ReactElement, ReactNode } from "react";
import type { Change } from "@/changes/change";
import type { PreviewBlock } from "@/changes/preview";
import { Outcome, useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Spinner } from "@/components/ui/spinner";
import { engine } from "@/extension/hub/view-link";
import { ApproveButton, CoverNotice } from "./approve-button";
import { useCardState } from "./card-state";
import { startDraft } from "./edit-form";

function Term({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }): ReactElement {
  return (
    <p className="flex gap-1.5 text-muted text-xs has-[strong]:text-danger">
      <Icon size={13} aria-hidden className="mt-px shrink-0" />
      <span className="wrap-anywhere min-w-0">{children}</span>
    </p>
  );
}

/** What accepting costs, and whether there is a way back. */
export function Terms({ change: { cost, irreversible } }: { change: Change }): ReactElement {
  return (
    <div className="flex flex-col gap-1">
      {cost && <Term icon={Coins}>{cost}</Term>}
      {irreversible ? (
        <Term icon={TriangleAlert}>
          <strong className="font-medium">Cannot be undone.</strong> {irreversible}
        </Term>
      ) : (
        <Term icon={Undo2}>Can be undone</Term>
      )}
    </div>
  );
}

/** Without `blocks` the user has not seen the change, so it can only be rejected. */
export function Decision({ change, blocks }: { change: Change; blocks: PreviewBlock[] | undefined }): ReactElement {
  const { id, revision } = change;
  const [{ reason }, update] = useCardState(id);
  const action = useAction();

  function reject(event: FormEvent): void {
    event.preventDefault();
    action.run(() => engine.rejectChange(id, reason));
  }

  if (reason !== undefined) {
    return (
      <form onSubmit={reject} className="flex flex-wrap gap-1.5">
        <Input
          autoFocus
          aria-label="Reason"
          placeholder="Why, or what to do instead (optional)"
          value={reason}
          onChange={({ target }) => update({ reason: target.value })}
        />
        <Button type="submit" variant="primary" disabled={action.busy}>
          Reject
        </Button>
        <Button onClick={() => update({ reason: undefined })}>Cancel</Button>
        <Outcome of={action} />
      </form>
    );
  }
  return (
    <>
      <fieldset disabled={action.busy} className="flex min-w-0 flex-wrap items-center gap-1.5">
        {blocks && (
          <ApproveButton
            key={revision}
            label="Accept"
            onApprove={() => action.run(() => engine.acceptChange(id, revision))}
          />
        )}
        <Button onClick={() => update({ reason: "" })}>Reject</Button>
        {blocks && (
          <Button
            variant="quiet"
            onClick={() => action.run(async () => update({ draft: await startDraft(id, blocks) }))}
          >
            Edit
          </Button>
        )}
        {action.busy && <Spinner label="Checking" />}
        <CoverNotice />
      </fieldset>
      <Outcome of={action} />
    </>
  );
}
