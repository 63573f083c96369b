import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Change } from "@/changes/change";
import { IconButton } from "@/components/ui/button";
import { Interrupted, UndoButton, Written } from "./aftermath";
import { Blocks } from "./blocks";
import { useCardState } from "./card-state";
import { Decision, Terms } from "./decision";
import { EditForm } from "./edit-form";
import { useSightRef } from "./in-sight";
import { Status } from "./status";
import { LongText } from "./texts";
import { useBlocks } from "./use-blocks";

const TITLE_LENGTH = 200;
const NOTE_LENGTH = 400;

export interface ChangeCardProps {
  change: Change;
  /** Where and when it came about, if the place of the card does not say. */
  origin?: ReactNode;
  /** It is another chat's to decide and undo. */
  readOnly?: boolean;
}

export function ChangeCard({ change, origin, readOnly }: ChangeCardProps): ReactElement {
  const { id, phoenix, title, state, note, revision } = change;
  const [{ expanded = false, draft }, update] = useCardState(id);
  const isAsking = state === "staged" && !readOnly;
  const isOpen = isAsking || expanded;
  const { value: blocks, error } = useBlocks(change, isOpen);

  return (
    <section
      ref={useSightRef(isAsking ? id : undefined)}
      tabIndex={-1}
      aria-label={`Change: ${title}`}
      className={clsx(
        "flex min-w-0 shrink-0 flex-col gap-2.5 rounded-xl border bg-raised p-3 font-sans text-[13px] outline-none",
        isAsking ? "border-warning/60" : "border-line",
      )}
    >
      <div className="flex flex-col gap-1">
        <div className="flex items-center gap-1 *:first:mr-auto">
          <Status change={change} />
          {!readOnly && <UndoButton change={change} />}
          {!isAsking && (
            <IconButton
              icon={ChevronDown}
              label="Details"
              aria-expanded={expanded}
              className="-my-1 -mr-1.5 size-6! aria-expanded:*:rotate-180"
              onClick={() => update({ expanded: !expanded })}
            />
          )}
        </div>
        <p className="wrap-anywhere font-medium text-sm">
          <LongText text={title} length={TITLE_LENGTH} />
        </p>
        {origin && <p className="text-muted text-xs">{origin}</p>}
      </div>
      {(note ?? error) && (
        <p
          role="status"
          className={clsx(
            "wrap-anywhere whitespace-pre-wrap rounded-md px-2.5 py-1.5 text-xs",
            state === "rejected" ? "bg-hover" : "bg-warning/10",
          )}
        >
          <LongText text={note ?? error ?? ""} length={NOTE_LENGTH} />
        </p>
      )}
      {isAsking && draft && blocks ? (
        <EditForm change={change} blocks={blocks} draft={draft} />
      ) : (
        <>
          {isOpen && blocks && <Blocks key={revision} phoenix={phoenix} blocks={blocks} />}
          {isOpen && <Terms change={change} />}
          {isAsking && <Decision change={change} blocks={blocks} />}
        </>
      )}
      {state === "applied" && <Written change={change} />}
      {state === "interrupted" && !readOnly && <Interrupted change={change} />}
    </section>
  );
}
