import { clip } from "@/lib/text";
import type { PhoenixClient } from "@/phoenix/client";
import { locate, type Target, targetPath } from "@/phoenix/targets";
import type { Cell } from "./preview";
import { refuse } from "./refuse";

const ROWS_NAMED = 5;

/** Refuses the whole change if any row has a fault, and names the first few, counted from 1. */
export function checkRows<Row>(rows: Row[], faultOf: (row: Row, index: number) => string | false | undefined): void {
  const faults = rows.flatMap((row, index) => {
    const fault = faultOf(row, index);
    return fault ? [`Row ${index + 1}: ${fault}`] : [];
  });
  const more = faults.length > ROWS_NAMED ? [`And ${faults.length - ROWS_NAMED} more rows.`] : [];
  if (faults.length > 0) refuse([...faults.slice(0, ROWS_NAMED), ...more].join("\n"));
}

/** The span, trace or session of each row that has an id. */
export async function locateRows(phoenix: PhoenixClient, ids: (string | undefined)[]): Promise<(Target | undefined)[]> {
  const targets = await locate(
    phoenix,
    ids.filter((id) => id !== undefined),
  );
  checkRows(
    ids,
    (id) => id !== undefined && !targets.has(id) && `this Phoenix has no span, trace or session "${clip(id, 80)}".`,
  );
  return ids.map((id) => (id === undefined ? undefined : targets.get(id)));
}

export function targetLink(target: Target): Cell {
  return { text: `${target.type} ${target.key}`, path: targetPath(target) };
}
