import clsx from "clsx";
import { CircleAlert, CirclePause, CircleSlash, type LucideIcon } from "lucide-react";
import type { ReactElement } from "react";
import type { StepState } from "@/chat/steps";
import { Spinner } from "@/components/ui/spinner";

const MARKS: Partial<Record<StepState, { icon: LucideIcon; note: string; color?: string }>> = {
  waiting: { icon: CirclePause, note: "Waiting for you", color: "text-warning" },
  failed: { icon: CircleAlert, note: "Failed", color: "text-danger" },
  interrupted: { icon: CircleSlash, note: "Interrupted" },
};

/** `icon` stands for a step that is done. */
export function StateIcon({ state, icon }: { state: StepState; icon: LucideIcon }): ReactElement {
  if (state === "running") return <Spinner label="Running" />;
  const Icon = MARKS[state]?.icon ?? icon;
  return <Icon size={14} aria-hidden className={MARKS[state]?.color} />;
}

export function StateNote({ state }: { state: StepState }): ReactElement | undefined {
  const mark = MARKS[state];
  return mark && <span className={clsx("shrink-0 font-medium text-xs", mark.color)}>{mark.note}</span>;
}
