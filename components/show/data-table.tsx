import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactElement, useMemo, useRef, useState } from "react";
import { Pager } from "@/components/ui/pager";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import type { Column } from "@/lib/table/column";
import { clip } from "@/lib/text";
import { pathOfCell } from "./cell-path";
import { rowOrder, type Sort } from "./row-order";

const PAGE_ROWS = 50;
const MAX_CELL_LENGTH = 1000;
const MAX_UNWRAPPED_LENGTH = 26;
const SHORT_ID_LENGTH = 8;

interface DataTableProps {
  phoenix: string;
  columns: Column[];
  sort: Sort | undefined;
  onSort(sort: Sort | undefined): void;
}

export function DataTable({ phoenix, columns, sort, onSort }: DataTableProps): ReactElement {
  const order = useMemo(() => rowOrder(columns, sort), [columns, sort]);
  const [start, setStart] = useState(0);
  const end = Math.min(start + PAGE_ROWS, order.length);
  const sorted = sort?.column;
  const scroller = useRef<HTMLDivElement>(null);

  function turnTo(row: number): void {
    setStart(row);
    scroller.current?.scrollTo({ top: 0 });
  }

  function cycleSort(column: Column): void {
    turnTo(0);
    if (sorted !== column) onSort({ column, direction: "ascending" });
    else onSort(sort?.direction === "ascending" ? { column, direction: "descending" } : undefined);
  }

  const Arrow = sort?.direction === "ascending" ? ArrowUp : ArrowDown;
  return (
    <div className="text-xs">
      <div className="max-h-80 overflow-auto" ref={scroller}>
        <table className="w-full border-separate border-spacing-0 tabular-nums">
          <thead className="sticky top-0 bg-surface">
            <tr>
              {columns.map((column) => (
                <th
                  key={column.name}
                  scope="col"
                  aria-sort={sorted === column ? sort?.direction : undefined}
                  className="p-0"
                >
                  <button
                    type="button"
                    onClick={() => cycleSort(column)}
                    className={clsx(
                      "flex h-7 w-full cursor-pointer items-center gap-1 whitespace-nowrap px-3 font-medium -outline-offset-2 hover:bg-hover",
                      column.type === "number" && "flex-row-reverse",
                    )}
                  >
                    <span title={column.name} className="max-w-48 truncate">
                      {column.name}
                    </span>
                    {sorted === column && <Arrow size={12} aria-hidden />}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {order.slice(start, end).map((row) => (
              <tr key={row} className="hover:bg-surface">
                {columns.map((column) => (
                  <Cell
                    key={column.name}
                    phoenix={phoenix}
                    column={column}
                    row={row}
                    path={pathOfCell(columns, column, row)}
                  />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {sorted?.type === "text" && sorted.resemblesValues && (
        <p role="status" className="border-line border-t px-3 py-1.5 text-warning">
          Sorted as text: {sorted.reason}
        </p>
      )}
      <Pager start={start} pageRows={PAGE_ROWS} total={order.length} onTurn={turnTo} />
    </div>
  );
}

interface CellProps {
  phoenix: string;
  column: Column;
  row: number;
  path: string | undefined;
}

function Cell({ phoenix, column, row, path }: CellProps): ReactElement {
  const text = clip(column.cells[row] ?? "", MAX_CELL_LENGTH);
  const isHexId = /^[\da-f]{16,}$/i.test(text);
  return (
    <td className={clsx("border-line border-t px-3 py-1.5 align-top", column.type === "number" && "text-right")}>
      <div
        title={text}
        className={
          isHexId || text.length <= MAX_UNWRAPPED_LENGTH
            ? "whitespace-nowrap"
            : "wrap-anywhere line-clamp-4 min-w-[clamp(8rem,30vw,16rem)]"
        }
      >
        {path ? (
          <PhoenixLink phoenix={phoenix} href={phoenix + path} className={clsx(isHexId && "font-mono")}>
            {isHexId ? text.slice(0, SHORT_ID_LENGTH) : text}
          </PhoenixLink>
        ) : (
          text
        )}
      </div>
    </td>
  );
}
