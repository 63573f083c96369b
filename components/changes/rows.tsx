// biome-ignore-all lint/suspicious/noArrayIndexKey: a preview's rows and columns never change places
import clsx from "clsx";
import { type ReactElement, useState } from "react";
import { type Cell, cellText } from "@/changes/preview";
import { Pager } from "@/components/ui/pager";
import { CellView } from "./texts";

const PAGE_ROWS = 5;
const MAX_UNWRAPPED_LENGTH = 24;

interface RowsProps {
  phoenix: string;
  label: string;
  columns: string[];
  rows: Cell[][];
}

export function Rows({ phoenix, label, columns, rows }: RowsProps): ReactElement {
  const [start, setStart] = useState(0);
  return (
    <div className="overflow-hidden rounded-md border border-line text-xs">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div tabIndex={0} className="overflow-x-auto -outline-offset-2">
        <table aria-label={label} className="w-full tabular-nums">
          <thead className="bg-surface">
            <tr>
              {columns.map((column, index) => (
                <th key={index} scope="col" className="whitespace-nowrap px-2.5 py-1 text-left font-medium">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(start, start + PAGE_ROWS).map((row, offset) => (
              <tr key={start + offset} className="border-line border-t">
                {row.map((cell, index) => (
                  <td
                    key={index}
                    className={clsx(
                      "px-2.5 py-1 align-top",
                      cellText(cell).length > MAX_UNWRAPPED_LENGTH
                        ? "wrap-anywhere min-w-40 whitespace-pre-wrap"
                        : "whitespace-nowrap",
                    )}
                  >
                    <CellView phoenix={phoenix} cell={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Pager start={start} pageRows={PAGE_ROWS} total={rows.length} onTurn={setStart} />
    </div>
  );
}
