import { uniq } from "es-toolkit";
import { type ReactElement, useLayoutEffect, useMemo, useRef } from "react";
import type { Column } from "@/lib/table/column";
import type { Chart } from "@/tools/show/details";
import { pointsOf } from "@/tools/show/points";
import { drawChart, SERIES_COLORS } from "./draw-chart";

interface ChartViewProps {
  title: string;
  chart: Chart;
  columns: Column[];
}

export function ChartView({ title, chart, columns }: ChartViewProps): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const points = useMemo(() => pointsOf(chart, columns), [chart, columns]);
  const series = useMemo(() => uniq(points.map((point) => point.series)), [points]);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    let width = 0;
    const draw = (): void => {
      if (element.clientWidth === width || element.clientWidth === 0) return;
      width = element.clientWidth;
      const drawing = drawChart({ chart, columns, points, series, width });
      // Its ticks mean nothing read aloud. The table view has the values.
      drawing.ariaHidden = "true";
      element.replaceChildren(drawing);
    };
    draw();
    const observer = new ResizeObserver(draw);
    observer.observe(element);
    return () => observer.disconnect();
  }, [chart, columns, points, series]);

  return (
    <div className="flex flex-col gap-1 px-3 pb-2">
      {series.some(Boolean) && (
        <ul aria-label="Legend" className="flex flex-wrap gap-x-3 gap-y-0.5 text-xs">
          {series.map((name, index) => (
            <li key={name} title={name} className="flex max-w-full items-center gap-1.5">
              <span className="size-2.5 shrink-0 rounded-xs" style={{ background: SERIES_COLORS[index] }} />
              <span className="truncate">{name}</span>
            </li>
          ))}
        </ul>
      )}
      <div
        ref={box}
        role="img"
        aria-label={`${title}: ${chart.kind} chart`}
        className="text-muted **:aria-[label=tip]:text-ink"
      />
    </div>
  );
}
