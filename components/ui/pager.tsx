import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import { formatCount } from "@/lib/words";
import { IconButton } from "./button";

interface PagerProps {
  start: number;
  pageRows: number;
  total: number;
  onTurn(start: number): void;
}

/** Under a table that has more than a page of rows. */
export function Pager({ start, pageRows, total, onTurn }: PagerProps): ReactElement | false {
  const end = Math.min(start + pageRows, total);
  return (
    total > pageRows && (
      <div className="flex items-center border-line border-t py-0.5 pr-1.5 pl-3 text-muted">
        <span role="status" className="grow tabular-nums">
          {formatCount(start + 1)}–{formatCount(end)} of {formatCount(total)} rows
        </span>
        <IconButton
          icon={ChevronLeft}
          label="Previous rows"
          disabled={start === 0}
          onClick={() => onTurn(start - pageRows)}
        />
        <IconButton icon={ChevronRight} label="Next rows" disabled={end === total} onClick={() => onTurn(end)} />
      </div>
    )
  );
}
