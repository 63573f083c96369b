import { X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

interface RemovableChipProps {
  /** Completes "Remove …". */
  name: string;
  onRemove(): void;
  children: ReactNode;
}

export function RemovableChip({ name, onRemove, children }: RemovableChipProps): ReactElement {
  return (
    <li title={name} className="flex h-6 max-w-[min(100%,15rem)] items-center gap-1 rounded-md bg-ink/7 pl-2 text-xs">
      {children}
      <button
        type="button"
        aria-label={`Remove ${name}`}
        onClick={onRemove}
        className="-ml-1 grid size-6 shrink-0 cursor-pointer place-items-center rounded-md text-muted hover:text-ink"
      >
        <X size={12} aria-hidden />
      </button>
    </li>
  );
}
