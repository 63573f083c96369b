import { ChevronRight } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { create } from "zustand";

/** Outside the components, which are unmounted as they scroll out of sight. */
const useOpenFolds = create<Record<string, boolean>>(() => ({}));

interface FoldProps {
  id: string;
  icon: ReactElement;
  label: string;
  /** A state, after the label. */
  note?: ReactNode;
  children: ReactNode;
}

/** One quiet line that expands. */
export function Fold({ id, icon, label, note, children }: FoldProps): ReactElement {
  const open = useOpenFolds((folds) => folds[id] ?? false);
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => useOpenFolds.setState({ [id]: !open })}
        className="group/fold flex h-6 max-w-full cursor-pointer items-center gap-2 rounded text-[13px] text-muted hover:text-ink [&>svg]:shrink-0"
      >
        {icon}
        <span title={label} className="truncate">
          {label}
        </span>
        {note}
        <ChevronRight size={12} aria-hidden className="-ml-1 group-aria-expanded/fold:rotate-90" />
      </button>
      {open && (
        <div className="mt-0.5 mb-1.5 ml-1.5 flex flex-col gap-1.5 border-line border-l pl-3.75">{children}</div>
      )}
    </div>
  );
}
