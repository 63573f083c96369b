import type { Column } from "@/lib/table/column";

export const SHOW_KINDS = ["table", "bar", "stacked-bar", "line", "histogram", "scatter"] as const;

/** Under the workspace: copies of what was shown, so that a card outlasts changes to its file. */
export const SNAPSHOT_DIRECTORY = ".shown";

/** Names of columns. Several in `y` are one series each. */
export interface Chart {
  kind: Exclude<(typeof SHOW_KINDS)[number], "table">;
  x: string;
  y: string[];
  series?: string;
}

export interface ShowDetails {
  title: string;
  /** Left out for a table. */
  chart?: Chart;
  /** The columns, or the path of a workspace file that holds them as JSON. */
  data: Column[] | string;
}
