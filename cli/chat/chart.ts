import chalk from "chalk";
import { countBy, range, uniq } from "es-toolkit";
import type { Column } from "@/lib/table/column";
import { clip } from "@/lib/text";
import { count } from "@/lib/words";
import type { Chart } from "@/tools/show/details";
import { isBars, type Point, pointsOf } from "@/tools/show/points";
import { tableLines } from "./table";
import { safe } from "./text";

const MAX_ROWS = 100;
const MAX_CELL_LENGTH = 300;
const BINS = 10;

type Cells = Pick<Column, "name" | "cells" | "type">;

/** Ranges of equal width, each with its lower end and the last with both, and the range of each value. */
function binsOf(values: number[], isDates: boolean): { names: string[]; nameOf(value: number): string } {
  const low = values.reduce((a, b) => Math.min(a, b));
  const step = (values.reduce((a, b) => Math.max(a, b)) - low) / BINS;
  const decimals = step > 0 ? Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(step)))) : 20;
  const edge = (bin: number): string =>
    isDates
      ? new Date(low + bin * step).toISOString()
      : (low + bin * step).toLocaleString("en", { maximumFractionDigits: decimals });
  const names = step > 0 ? range(BINS).map((bin) => `${edge(bin)} to ${edge(bin + 1)}`) : [edge(0)];
  return { names, nameOf: (value) => names[Math.min(BINS - 1, Math.floor((value - low) / step) || 0)] ?? "" };
}

/** For a chart whose bars count rows: a row for each bar, and a column for each series. */
function counts(chart: Chart, columns: Column[]): Cells[] {
  const points = pointsOf(chart, columns);
  const isDates = columns.some(({ name, type }) => name === chart.x && type === "date");
  const bins = isBars(chart)
    ? undefined
    : binsOf(
        points.map(({ x }) => Number(x)),
        isDates,
      );
  const barOf = ({ x }: Point): string => bins?.nameOf(Number(x)) ?? String(x);
  const bars = uniq(bins?.names ?? points.map(barOf));
  const tally = countBy(points, (point) => JSON.stringify([barOf(point), point.series]));
  return [
    { name: chart.x, type: "text", cells: bars },
    ...uniq(points.map(({ series }) => series)).map((series): Cells => {
      const cells = bars.map((bar) => String(tally[JSON.stringify([bar, series])] ?? 0));
      return { name: series || "count", type: "number", cells };
    }),
  ];
}

/** What a chart or table of the `show` tool holds, as a table. */
export function chartLines(chart: Chart | undefined, data: Column[], width: number): string[] {
  const columns: Cells[] = chart?.y.length === 0 ? counts(chart, data) : data;
  const length = columns[0]?.cells.length ?? 0;
  const cell = (text = ""): string => safe(clip(text, MAX_CELL_LENGTH));
  const lines = tableLines(
    columns.map(({ name }) => cell(name)),
    range(Math.min(length, MAX_ROWS)).map((row) => columns.map(({ cells }) => cell(cells[row]))),
    columns.map(({ type }) => type === "number"),
    width,
  );
  return length > MAX_ROWS ? [...lines, chalk.dim(`… and ${count(length - MAX_ROWS, "more row")}`)] : lines;
}
