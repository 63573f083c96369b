import { clsx } from "clsx";
import type { ReactNode } from "react";

interface ProgressBarProps {
  label: string;
  done: number;
  total: number;
  isPaused?: boolean;
}

export function ProgressBar({ label, done, total, isPaused }: ProgressBarProps): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={done}
      aria-valuemax={total}
      className="h-1 overflow-hidden rounded-full bg-line"
    >
      <div
        className={clsx("h-full", isPaused ? "bg-warning" : "bg-accent")}
        style={{ width: `${(done / (total || 1)) * 100}%` }}
      />
    </div>
  );
}
