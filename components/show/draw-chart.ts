import * as Plot from "@observablehq/plot";
import { groupBy, sortBy, uniq } from "es-toolkit";
import type { Column } from "@/lib/table/column";
import { clip } from "@/lib/text";
import type { Chart } from "@/tools/show/details";
import { isBars, type Point } from "@/tools/show/points";
import { FONT_SIZE, fit, widthOf } from "./label-width";

/** Mid-tones that stand out on both the light and the dark canvas. */
export const SERIES_COLORS = "#3f8ae0 #e8833a #2fa886 #d8578a #9470db #c7a020 #3bb3cc #d9534a #7f9c3a #8b8f98".split(
  " ",
);

const HEIGHT = 230;
const MARGIN_LEFT = 42;
const MARGIN_RIGHT = 14;
const MIN_NAME_WIDTH = 50;
const BAR_HEIGHT = 24;
const GROUPED_BAR_HEIGHT = 12;
const NAME_GAP = 6;
const DAY_MS = 86_400_000;
const MAX_DOTTED_POINTS = 60;
const MAX_TIP_LABEL_LENGTH = 80;

const TIP = { fill: "var(--color-raised)", stroke: "var(--color-line-strong)", lineWidth: 18 };
const GRID = { stroke: "currentColor", strokeOpacity: 0.15 };

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 10 });
const plain = new Intl.NumberFormat("en", { useGrouping: false, maximumSignificantDigits: 4 });
/** One notation for a whole axis. Small numbers stay plain, as they may be years or steps. */
const short = (value: number, _index = 0, ticks = [value]): string =>
  (ticks.some((tick) => Math.abs(tick) >= 10_000) ? compact : plain).format(value);
const moment = (time: number): string =>
  new Date(time)
    .toISOString()
    .replace(/(T00:00)?(:00)?(\.000)?Z$/, "")
    .replace("T", " ");

export interface Drawing {
  chart: Chart;
  columns: Column[];
  points: Point[];
  /** In the legend's order. */
  series: string[];
  width: number;
}

export function drawChart(drawing: Drawing): Element {
  const { chart, series, width } = drawing;
  return Plot.plot({
    width,
    style: { fontFamily: "inherit", fontSize: `${FONT_SIZE}px`, overflow: "visible" },
    color: { domain: series, range: SERIES_COLORS },
    ...(isBars(chart) ? bars(drawing) : onAxes(drawing)),
  });
}

const measureOf = ({ y }: Chart): string => (y.length > 1 ? "value" : (y[0] ?? "count"));

function tipText(chart: Chart, place: string, series: string, value: number): string {
  return `${clip(place, MAX_TIP_LABEL_LENGTH)}\n${clip(series || measureOf(chart), MAX_TIP_LABEL_LENGTH)}: ${precise.format(value)}`;
}

/** Horizontal, so that names stay readable in a narrow panel. */
function bars({ chart, columns, points, series, width }: Drawing): Plot.PlotOptions {
  const totals = Object.values(groupBy(points, (point) => JSON.stringify([point.x, point.series]))).flatMap((group) =>
    group.slice(0, 1).map((first) => ({ ...first, y: chart.y.length > 0 ? first.y : group.length })),
  );
  const names = uniq(categoryOrder(chart, columns, points).map(({ x }) => String(x)));
  const isGrouped = chart.kind === "bar" && series.length > 1;
  const isLabelled = series.length === 1;
  const nameWidth = Math.ceil(Math.min(Math.max(...names.map(widthOf)), width * 0.4));
  const marginLeft = nameWidth + NAME_GAP;
  const marginRight = isLabelled ? 44 : MARGIN_RIGHT;
  const nameAxis = {
    label: null,
    tickSize: 0,
    tickFormat: (name: string) => fit(name, nameWidth),
    fill: "var(--color-ink)",
  };
  const place = isGrouped ? { fy: "x", y: "series" } : { y: "x" };
  const title = (point: Point): string => tipText(chart, String(point.x), point.series, point.y);
  return {
    height: names.length * (isGrouped ? (series.length + 1) * GROUPED_BAR_HEIGHT : BAR_HEIGHT) + 44,
    marginTop: 4,
    marginBottom: 36,
    marginLeft,
    marginRight,
    x: { zero: true },
    y: { type: "band", domain: isGrouped ? series : names, padding: isGrouped ? 0.1 : 0.25, axis: null },
    fy: isGrouped ? { domain: names, padding: 0.25, axis: null } : undefined,
    marks: [
      Plot.gridX({ ...GRID, tickSpacing: 60 }),
      Plot.axisX({
        label: fit(measureOf(chart), width - marginLeft - marginRight),
        labelArrow: false,
        labelAnchor: "center",
        tickSize: 0,
        tickSpacing: 60,
        tickFormat: short,
      }),
      isGrouped ? Plot.axisFy({ ...nameAxis, anchor: "left" }) : Plot.axisY(nameAxis),
      Plot.barX(totals, {
        ...place,
        x: "y",
        fill: "series",
        order: series,
        rx: 2,
        title,
        tip: { ...TIP, pointer: isLabelled ? "y" : "xy", maxRadius: width },
      }),
      isLabelled
        ? Plot.text(totals, {
            y: "x",
            x: ({ y }: Point) => Math.max(y, 0),
            text: ({ y }: Point) => short(y),
            textAnchor: "start",
            dx: 4,
          })
        : null,
    ],
  };
}

/** Given values keep the file's order. Counted rows have none: numbers and dates ascend, and names go by their count. */
function categoryOrder(chart: Chart, columns: Column[], points: Point[]): Point[] {
  const column = columns.find(({ name }) => name === chart.x);
  if (chart.y.length > 0 || !column) return points;
  if (column.type !== "text") return sortBy(points, [({ row }) => column.values[row] ?? Number.POSITIVE_INFINITY]);
  return sortBy([...Map.groupBy(points, ({ x }) => x).values()], [({ length }) => -length]).flat();
}

function onAxes(drawing: Drawing): Plot.PlotOptions {
  const { chart, columns, points, width } = drawing;
  const column = columns.find(({ name }) => name === chart.x);
  const type = ({ date: "utc", number: "linear", text: "point" } as const)[column?.type ?? "text"];
  const hasZones =
    type === "utc" && column?.cells.some((cell) => /:\d\d(\.\d+)?\s?(Z|UTC|GMT|[+-]\d\d:?\d*)$/i.test(cell));
  const names = type === "point" ? uniq(points.map(({ x }) => String(x))) : [];
  const plotWidth = width - MARGIN_LEFT - MARGIN_RIGHT;
  const nameStep = Math.ceil((names.length * MIN_NAME_WIDTH) / plotWidth);
  const nameTicks = {
    ticks: names.filter((_, index) => index % nameStep === 0),
    tickFormat: (name: string) => fit(name, (plotWidth * nameStep) / names.length - NAME_GAP),
  };
  const ticks = { point: nameTicks, linear: { tickFormat: short, tickSpacing: 55 }, utc: dateTicks(points, plotWidth) }[
    type
  ];
  const describe = (x: string | number): string => {
    if (typeof x === "string") return x;
    return type === "utc" ? moment(x) : precise.format(x);
  };
  return {
    height: HEIGHT,
    marginTop: 26,
    marginLeft: MARGIN_LEFT,
    marginRight: MARGIN_RIGHT,
    marginBottom: type === "utc" ? 48 : 36,
    x: { type, inset: chart.kind === "scatter" ? 6 : 0, ...(type === "point" && { domain: names }) },
    y: { nice: true },
    marks: [
      Plot.gridY({ ...GRID, tickSpacing: 40 }),
      Plot.axisY({
        label: fit(measureOf(chart), plotWidth),
        labelArrow: false,
        tickSize: 0,
        tickSpacing: 40,
        tickFormat: short,
      }),
      Plot.axisX({
        label: fit(hasZones ? `${chart.x} (UTC)` : chart.x, plotWidth),
        labelArrow: false,
        labelAnchor: "center",
        tickSize: 3,
        ...ticks,
      }),
      chart.kind === "histogram" ? histogram(drawing, describe) : dotsAndLines(drawing, describe),
    ],
  };
}

/** Left to itself, Plot marks the hours between a few whole days. */
function dateTicks(points: Point[], plotWidth: number): Plot.AxisXOptions {
  const days = uniq(points.map(({ x }) => Number(x) / DAY_MS)).toSorted((a, b) => a - b);
  const span = (days.at(-1) ?? 0) - (days[0] ?? 0);
  const isFewDays = days.every(Number.isInteger) && span * MIN_NAME_WIDTH < plotWidth;
  return isFewDays ? { ticks: "day" } : { tickSpacing: MIN_NAME_WIDTH };
}

function histogram({ chart, columns, points, series, width }: Drawing, describe: (x: number) => string): Plot.Markish {
  const isDates = columns.some(({ name, type }) => name === chart.x && type === "date");
  const title = {
    reduceIndex: (rows: number[], _values: unknown, { x1, x2 }: { x1: number; x2: number }) =>
      tipText(
        chart,
        `${describe(Number(x1))} to ${describe(Number(x2))}`,
        points[rows[0] ?? 0]?.series ?? "",
        rows.length,
      ),
  };
  const x = (point: Point): Date | number => (isDates ? new Date(point.x) : Number(point.x));
  const thresholds = Math.min(Math.round(width / 18), Math.ceil(2 * Math.sqrt(points.length)));
  return Plot.rectY(
    points,
    Plot.binX<Plot.RectYOptions>({ y: "count", title }, { x, thresholds, fill: "series", order: series, tip: TIP }),
  );
}

function dotsAndLines({ chart, points }: Drawing, describe: (x: string | number) => string): Plot.Markish {
  const at = { x: "x", y: "y" };
  const title = (point: Point): string => tipText(chart, `${chart.x}: ${describe(point.x)}`, point.series, point.y);
  const tip = Plot.tip(points, Plot.pointer({ ...at, ...TIP, title }));
  if (chart.kind === "scatter") return [Plot.dot(points, { ...at, fill: "series", r: 3, fillOpacity: 0.7 }), tip];

  const names = uniq(points.map(({ x }) => x).filter((x) => typeof x === "string"));
  const inOrder = sortBy(points, [({ x }) => (typeof x === "string" ? names.indexOf(x) : x)]);
  return [
    Plot.line(inOrder, { ...at, stroke: "series", strokeWidth: 2 }),
    points.length <= MAX_DOTTED_POINTS ? Plot.dot(points, { ...at, fill: "series", r: 2.5 }) : null,
    tip,
  ];
}
