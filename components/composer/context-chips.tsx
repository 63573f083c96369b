import { Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import { clip } from "@/lib/text";
import { RemovableChip } from "./removable-chip";
import type { PageChips } from "./use-page-chips";

const MAX_NAME_LENGTH = 200;

interface ContextChipsProps extends Omit<PageChips, "context"> {
  /** The button that was pressed is gone, so focus needs a new home. */
  onChange(): void;
}

export function ContextChips({ chips, removedCount, remove, restore, onChange }: ContextChipsProps): ReactElement {
  return (
    <ul aria-label="Context" className="flex flex-wrap gap-1 px-2 pt-2 empty:hidden">
      {chips.map(({ key, kind, label }) => (
        <RemovableChip
          key={key}
          name={`${kind} ${clip(label, MAX_NAME_LENGTH)}`}
          onRemove={() => {
            remove(key);
            onChange();
          }}
        >
          <span className="shrink-0 text-muted">{kind}</span> <span className="truncate">{label}</span>
        </RemovableChip>
      ))}
      {removedCount > 0 && (
        <li>
          <button
            type="button"
            onClick={() => {
              restore();
              onChange();
            }}
            className="flex h-6 cursor-pointer items-center gap-1 rounded-md border border-line-strong border-dashed px-2 text-muted text-xs hover:text-ink"
          >
            <Undo2 size={12} aria-hidden />
            Restore {removedCount}
          </button>
        </li>
      )}
    </ul>
  );
}
