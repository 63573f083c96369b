import type { Column } from "@/lib/table/column";
import { columnKey } from "@/lib/table/table";
import { nodeTypeOf } from "@/phoenix/nodes";

const encode = encodeURIComponent;

/** By `columnKey`. These routes take OpenTelemetry ids and the user's own names. */
const REDIRECTS: [column: RegExp, cell: RegExp, route: string][] = [
  [/trace(id)?$|^id$/, /^[\da-f]{32}$/i, "traces"],
  [/span(id)?$|^(parent)?id$/, /^[\da-f]{16}$/i, "spans"],
  [/^session(id)?$/, /[^.]/, "sessions"],
  [/^project(name)?$/, /[^.]/, "projects"],
];

/** The path in Phoenix of what a cell names. An experiment's page needs its dataset's id in the same row. */
export function pathOfCell(columns: Column[], column: Column, row: number): string | undefined {
  const cell = column.cells[row]?.trim() ?? "";
  const inRow = (type: string): string | undefined =>
    columns.map(({ cells }) => cells[row]?.trim() ?? "").find((other) => nodeTypeOf(other) === type);
  const under = (parentType: string, root: string, rest: string): string | undefined => {
    const parent = inRow(parentType);
    return parent && `/${root}/${encode(parent)}/${rest}${encode(cell)}`;
  };

  switch (nodeTypeOf(cell)) {
    case "Project":
      return `/projects/${encode(cell)}`;
    case "Dataset":
      return `/datasets/${encode(cell)}`;
    case "Prompt":
      return `/prompts/${encode(cell)}`;
    case "Experiment":
      return under("Dataset", "datasets", "compare?experimentId=");
    case "DatasetExample":
      return under("Dataset", "datasets", "examples/");
    case "ProjectSession":
      return under("Project", "projects", "sessions/");
    case undefined: {
      const route = REDIRECTS.find(([name, id]) => name.test(columnKey(column.name)) && id.test(cell))?.[2];
      return route && `/redirects/${route}/${encode(cell)}`;
    }
    default:
      return undefined;
  }
}
