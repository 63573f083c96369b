// Relay ids differ from one Phoenix to the next, so a script holds `{{Type key}}` in their place.
import { z } from "zod";
import type { Reply } from "@/scripts/manual/reply";
import { phoenix, spanNodeId } from "@/tests/support/phoenix";
import { findDataset, type Scene } from "./tasks";

const DATASET_NAME = "{{dataset name}}";
const PROJECT_ROW = "{{project row}}";
/** `Project:`, `Dataset:`, `Span:` and `Trace:` in base64, with the padding as a URL may have it. */
const RELAY_ID = /(?:UHJvamVjdDo|RGF0YXNldDo|U3Bhbjo|VHJhY2U6)[A-Za-z0-9]+(?:=|%3D){0,2}/g;
const PLACEHOLDER = /\{\{(Project|Dataset|Span|Trace) ?(\w*)\}\}/g;

async function replaceEach(json: string, pattern: RegExp, by: (match: string[]) => Promise<string>): Promise<Reply> {
  const replacements = await Promise.all([...json.matchAll(pattern)].map(by));
  return JSON.parse(json.replace(pattern, () => replacements.shift() ?? ""));
}

/** A citation's quote is text of the traces, which stays out of the project. */
const QUOTE = / "[^"]*"(?=\))/g;

export function toPortable({ text, calls }: Reply, { datasetName }: Scene): Promise<Reply> {
  const reply = { text: text.replace(QUOTE, ""), calls };
  const json = JSON.stringify(reply)
    .replaceAll(datasetName, DATASET_NAME)
    .replace(/(?<=project_rowid ?= ?)\d+/g, PROJECT_ROW);
  return replaceEach(json, RELAY_ID, async ([id = ""]) => {
    const { node } = await phoenix.graphql(
      z.object({ node: z.record(z.string(), z.string()) }),
      "query ($id: ID!) { node(id: $id) { __typename ... on Span { spanId } ... on Trace { traceId } } }",
      { id: decodeURIComponent(id) },
    );
    return `{{${Object.values(node).join(" ")}}}`;
  });
}

async function traceNodeId(traceId: string): Promise<string> {
  const found = z.object({ trace: z.object({ id: z.string() }) });
  const query = "query ($traceId: String!) { trace: getTraceByOtelId(traceId: $traceId) { id } }";
  return (await phoenix.graphql(found, query, { traceId })).trace.id;
}

export function fromPortable(reply: Reply, { project, datasetName }: Scene): Promise<Reply> {
  const finders: Record<string, (key: string) => Promise<string | undefined>> = {
    Project: async () => project.id,
    Dataset: () => findDataset(datasetName),
    Span: spanNodeId,
    Trace: traceNodeId,
  };
  return replaceEach(
    JSON.stringify(reply)
      .replaceAll(DATASET_NAME, datasetName)
      .replaceAll(PROJECT_ROW, atob(project.id).replace("Project:", "")),
    PLACEHOLDER,
    async ([whole, type = "", key = ""]) => {
      const id = await finders[type]?.(key);
      if (!id) throw new Error(`The script names ${whole}, which this Phoenix lacks.`);
      return id;
    },
  );
}
