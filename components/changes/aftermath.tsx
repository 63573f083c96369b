import { Undo2 } from "lucide-react";
import type { MouseEvent, ReactElement } from "react";
import { type Change, canUndo } from "@/changes/change";
import { cellText } from "@/changes/preview";
import { Outcome, useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { toProblem } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import { ApproveButton, CoverNotice } from "./approve-button";
import { useIsCovered } from "./frame-cover";
import { isDeliberate } from "./is-deliberate";
import { Rows } from "./rows";
import { CellView, LongText } from "./texts";

const OUTCOME_LENGTH = 240;

/** The model needs the node ids in an outcome. The user has its links. */
const NODE_IDS = / \(id [\w+/]+=*\)/g;

export function UndoButton({ change: { id, state, irreversible } }: { change: Change }): ReactElement | undefined {
  const isCovered = useIsCovered();
  if (state !== "applied") return undefined;
  if (irreversible) return <span className="shrink-0 text-muted text-xs">No undo</span>;
  // A refusal shows as the change's note.
  const undo = (event: MouseEvent): unknown =>
    isDeliberate(event) &&
    engine.undoChange(id).catch((error: unknown) => toProblem(error).kind === "disconnected" && reportError(error));
  return (
    <Button variant="quiet" disabled={isCovered} className="-my-1 h-6! px-1.5! text-xs" onClick={undo}>
      <Undo2 size={13} aria-hidden />
      Undo
    </Button>
  );
}

export function Written({ change: { phoenix, outcome } }: { change: Change }): ReactElement | undefined {
  if (!outcome) return undefined;
  const { text, links = [], failures = [] } = outcome;
  return (
    <>
      <div className="wrap-anywhere flex flex-wrap gap-x-3 gap-y-1 text-xs">
        <p className="basis-full whitespace-pre-wrap text-muted">
          <LongText text={text.replace(NODE_IDS, "")} length={OUTCOME_LENGTH} />
        </p>
        {links.map((link) => (
          <CellView key={cellText(link)} phoenix={phoenix} cell={link} />
        ))}
      </div>
      {failures.length > 0 && (
        <div className="flex flex-col gap-1">
          <p className="text-danger text-xs">Not written · {formatCount(failures.length)}</p>
          <Rows
            phoenix={phoenix}
            label="Not written"
            columns={["Row", "Reason"]}
            rows={failures.map(({ row, reason }) => [String(row), reason])}
          />
        </div>
      )}
    </>
  );
}

export function Interrupted({ change }: { change: Change }): ReactElement {
  const { id, revision, resumable } = change;
  const action = useAction();
  const isCovered = useIsCovered();
  const button = (label: string, run: () => Promise<void>): ReactElement => (
    <Button disabled={isCovered} onClick={(event) => isDeliberate(event) && action.run(run)}>
      {label}
    </Button>
  );
  return (
    <>
      <p>
        {resumable
          ? "Part of it may have been written. Resume looks that up, and writes only the rest."
          : "It may have been written, so Perch will not send it again. Look in Phoenix."}
        {canUndo(change) && " Undo finishes it, then takes all of it back."} Dismiss leaves Phoenix as it is.
      </p>
      <div className="flex flex-wrap gap-1.5">
        {resumable && (
          <ApproveButton label="Resume" onApprove={() => action.run(() => engine.acceptChange(id, revision))} />
        )}
        {canUndo(change) && button("Undo", () => engine.undoChange(id))}
        {button("Dismiss", () => engine.dismissChange(id))}
        <CoverNotice />
      </div>
      <Outcome of={action} />
    </>
  );
}
