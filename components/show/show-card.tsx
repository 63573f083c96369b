import { ChartColumn, Download, Table2 } from "lucide-react";
import { memo, type ReactElement, useEffect, useState } from "react";
import { uint8ArrayToString } from "uint8array-extras";
import { readWorkspaceFile } from "@/components/files/read-workspace-file";
import { IconButton } from "@/components/ui/button";
import { download } from "@/components/ui/download";
import { onDemand } from "@/components/ui/on-demand";
import { reportError } from "@/components/ui/toast";
import { toProblem } from "@/lib/problem";
import type { Column } from "@/lib/table/column";
import { clip } from "@/lib/text";
import { type ShowDetails, showDetailsSchema, snapshotSchema } from "@/tools/show/details";
import { DataTable } from "./data-table";
import { rowOrder, type Sort } from "./row-order";

const MAX_REASON_LENGTH = 150;

const ChartView = onDemand(async () => (await import("./chart-view")).ChartView);

interface ShowCardProps {
  chatId: string;
  phoenix: string;
  /** Stored with the call. In an imported chat it can be anything. */
  details: unknown;
}

export function ShowCard({ details, ...scope }: ShowCardProps): ReactElement | null {
  // A finished call's details never change, though each update of its message brings a new copy.
  const [shown] = useState(() => showDetailsSchema.safeParse(details).data);
  return shown ? <Figure {...scope} {...shown} /> : null;
}

const Figure = memo(function Figure({
  chatId,
  phoenix,
  title,
  chart,
  data,
}: Omit<ShowCardProps, "details"> & ShowDetails): ReactElement {
  const { columns, problem } = useColumns(chatId, data);
  const [asTable, setAsTable] = useState(!chart);
  const [sort, setSort] = useState<Sort>();

  async function save(saved: Column[]): Promise<void> {
    const { toCsv } = await import("./to-csv");
    download(`${title || "table"}.csv`, toCsv(saved, rowOrder(saved, sort)));
  }

  return (
    <figure aria-label={title} className="min-w-0 overflow-hidden rounded-xl border border-line bg-raised">
      <figcaption className="flex items-start gap-0.5 py-1.5 pr-1.5 pl-3">
        <span className="wrap-anywhere min-w-0 grow py-1 font-medium">{title}</span>
        {chart && (
          <IconButton
            icon={asTable ? ChartColumn : Table2}
            label={asTable ? "View as chart" : "View as table"}
            onClick={() => setAsTable(!asTable)}
          />
        )}
        <IconButton
          icon={Download}
          label="Save CSV"
          disabled={!columns}
          onClick={() => columns && save(columns).catch(reportError)}
        />
      </figcaption>
      {!columns && <p className="grid h-56 place-items-center px-3 text-center text-muted">{problem ?? "Loading…"}</p>}
      {columns && asTable && <DataTable phoenix={phoenix} columns={columns} sort={sort} onSort={setSort} />}
      {columns && chart && !asTable && (
        <div className="empty:h-56">
          <ChartView title={title} chart={chart} columns={columns} />
        </div>
      )}
    </figure>
  );
});

function useColumns(chatId: string, data: ShowDetails["data"]): { columns?: Column[]; problem?: string } {
  const [loaded, setLoaded] = useState<{ columns?: Column[]; problem?: string }>({});
  useEffect(() => {
    if (typeof data !== "string") return;
    readWorkspaceFile(chatId, data)
      .then((bytes) => setLoaded({ columns: snapshotSchema.parse(JSON.parse(uint8ArrayToString(bytes))) }))
      .catch((error: unknown) => {
        const reason = clip(toProblem(error).message, MAX_REASON_LENGTH);
        setLoaded({ problem: `Its data could not be read. Ask Perch to show it again. (${reason})` });
      });
  }, [chatId, data]);
  return typeof data === "string" ? loaded : { columns: data };
}
