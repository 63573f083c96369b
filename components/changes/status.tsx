import clsx from "clsx";
import { CircleAlert, CircleCheck, CirclePause, CircleSlash, type LucideIcon, Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import type { Change, ChangeState } from "@/changes/change";
import { isFullyApplied } from "@/changes/report";
import { Spinner } from "@/components/ui/spinner";

interface Mark {
  label: string;
  /** Without one, it is under way. */
  icon?: LucideIcon;
  color?: string;
}

const MARKS: Record<ChangeState, Mark> = {
  staged: { label: "Waiting for you", icon: CirclePause, color: "text-warning" },
  applying: { label: "Applying" },
  applied: { label: "Applied", icon: CircleCheck, color: "text-success" },
  failed: { label: "Failed, nothing written", icon: CircleAlert, color: "text-danger" },
  interrupted: { label: "Interrupted", icon: CircleAlert, color: "text-warning" },
  dismissed: { label: "Interrupted, dismissed", icon: CircleSlash },
  rejected: { label: "Rejected", icon: CircleSlash },
  undoing: { label: "Undoing" },
  undone: { label: "Undone", icon: Undo2 },
};

function markOf(change: Change): Mark {
  const { state, outdated } = change;
  if (outdated && state === "staged") return { ...MARKS.staged, label: "Out of date, waiting for you" };
  if (outdated && state === "failed") return { ...MARKS.failed, label: "Out of date, nothing written" };
  if (state === "applied" && !isFullyApplied(change)) return { ...MARKS.interrupted, label: "Applied in part" };
  return MARKS[state];
}

export function Status({ change }: { change: Change }): ReactElement {
  const { label, icon: Icon, color = "text-muted" } = markOf(change);
  return (
    <span role="status" className={clsx("flex items-center gap-1.5 font-medium text-xs", color)}>
      {Icon ? <Icon size={14} aria-hidden className="shrink-0" /> : <Spinner label={label} />}
      {label}
      {change.edited && <span className="font-normal text-muted">· edited</span>}
    </span>
  );
}
