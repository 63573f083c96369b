import { uniq } from "es-toolkit";
import { refuse } from "@/changes/refuse";
import type { Column } from "@/lib/table/column";
import type { Chart } from "./details";

const MAX_CATEGORIES = 100;
const MAX_SERIES = 10;
const MAX_MARKS = 10_000;
const BLANK = "(blank)";

export interface Point {
  /** A category, or a place on the axis. */
  x: string | number;
  y: number;
  /** Empty in a chart of one series. */
  series: string;
  row: number;
}

function valuesOf(column: Column, wanted: "numbers" | "numbers or dates"): (number | null)[] {
  if (column.type === "text") refuse(`Column "${column.name}" must hold ${wanted}. ${column.reason}`);
  if (column.type === "date" && wanted === "numbers") refuse(`Column "${column.name}" must hold numbers, not dates.`);
  return column.values;
}

const labelsOf = (column: Column): string[] => column.cells.map((cell) => cell.trim() || BLANK);

export const isBars = ({ kind }: Chart): boolean => kind === "bar" || kind === "stacked-bar";

/** A line may run over names, such as versions, in the file's order; but not over dates or numbers gone wrong. */
function placesOf(chart: Chart, x: Column): (string | number | null)[] {
  const isNames = x.type === "text" && !x.resemblesValues;
  return isBars(chart) || (chart.kind === "line" && isNames) ? labelsOf(x) : valuesOf(x, "numbers or dates");
}

/** What the chart draws, without the rows that lack a value. Throws where the columns cannot make this chart. */
export function pointsOf(chart: Chart, columns: Column[]): Point[] {
  const named = (name: string): Column => columns.find((column) => column.name === name) ?? refuse(`No ${name}.`);
  if (chart.kind === "histogram" && chart.y.length > 0) refuse("A histogram counts the values of x. Leave out y.");
  if (chart.y.length === 0 && (chart.kind === "line" || chart.kind === "scatter")) refuse("Name a column in y.");
  if (chart.y.length > 1 && chart.series) refuse("Give several y columns or a series column, not both.");

  const places = placesOf(chart, named(chart.x));
  const groups = chart.series ? labelsOf(named(chart.series)) : [];
  const measures =
    chart.y.length === 0
      ? [{ name: "", values: places.map(() => 1) }]
      : chart.y.map((name) => ({ name: chart.y.length > 1 ? name : "", values: valuesOf(named(name), "numbers") }));
  const points = places.flatMap((x, row) =>
    measures.flatMap(({ name, values }) => {
      const y = values[row] ?? null;
      return x === null || y === null ? [] : [{ x, y, series: groups[row] ?? name, row }];
    }),
  );
  checkLegible(chart, points);
  return points;
}

function checkLegible(chart: Chart, points: Point[]): void {
  if (points.length === 0) refuse("No row has both an x and a y value.");
  const limit = (count: number, most: number, what: string, fix: string): void => {
    if (count > most) refuse(`That is ${count} ${what}, and a chart holds ${most}. ${fix}`);
  };
  limit(uniq(points.map(({ series }) => series)).length, MAX_SERIES, "series", 'Group the small ones as "other".');
  const categories = uniq(points.map(({ x }) => x).filter((x) => typeof x === "string"));
  limit(categories.length, MAX_CATEGORIES, "categories", "Keep the top ones, or show a histogram or a table.");
  if (chart.y.length === 0) return;
  limit(points.length, MAX_MARKS, "points", "Aggregate or sample them first.");
  if (!isBars(chart)) return;

  // Adding them up would be wrong for means, rates and percentiles.
  const seen = new Set<string>();
  for (const { x, series } of points) {
    const bar = JSON.stringify(series ? [x, series] : x);
    if (seen.has(bar)) refuse(`Several rows are for ${bar}. Aggregate to one row a bar, or leave out y to count rows.`);
    seen.add(bar);
  }
}
