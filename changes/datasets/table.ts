import { isEmptyObject } from "es-toolkit";
import type { Cell, PreviewBlock } from "@/changes/preview";
import type { Named } from "@/phoenix/nodes";
import type { NewExample } from "./write";

export function datasetLink({ id, name }: Named): Cell {
  return { text: name, path: `/datasets/${id}/examples` };
}

export function exampleLink(dataset: Named, id: string): Cell {
  return { text: id, path: `/datasets/${dataset.id}/examples/${encodeURIComponent(id)}` };
}

export function showPart(part: object): string {
  return isEmptyObject(part) ? "" : JSON.stringify(part);
}

/** Columns that are empty throughout are left out. */
export function examplesTable(examples: NewExample[]): PreviewBlock[] {
  const all: [string, (example: NewExample) => Cell][] = [
    ["Input", ({ input }) => showPart(input)],
    ["Output", ({ output }) => showPart(output)],
    ["Metadata", ({ metadata }) => showPart(metadata)],
    ["Splits", ({ splits }) => splits.join(", ")],
    ["Span", ({ spanId }) => (spanId ? { text: spanId, path: `/redirects/spans/${spanId}` } : "")],
  ];
  const columns = all.filter(([, cell]) => examples.some(cell));
  const rows = examples.map((example) => columns.map(([, cell]) => cell(example)));
  return rows.length > 0 ? [{ type: "table", label: "Examples", columns: columns.map(([name]) => name), rows }] : [];
}
