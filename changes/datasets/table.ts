import { isEmptyObject } from "es-toolkit";
import { type Cell, type Column, type PreviewBlock, tableBlock } from "@/changes/preview";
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

export function examplesTable(examples: NewExample[]): PreviewBlock[] {
  const columns: Column<NewExample>[] = [
    ["Input", ({ input }) => showPart(input)],
    ["Output", ({ output }) => showPart(output)],
    ["Metadata", ({ metadata }) => showPart(metadata)],
    ["Splits", ({ splits }) => splits.join(", ")],
    ["Span", ({ spanId }) => (spanId ? { text: spanId, path: `/redirects/spans/${spanId}` } : "")],
  ];
  return examples.length > 0 ? [tableBlock("Examples", examples, columns)] : [];
}
