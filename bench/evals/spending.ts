import { compact, sumBy } from "es-toolkit";
import { streamMetadataSchema, type Usage } from "@/agent/protocol";

export interface Spent {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

/** One item for each model call, which is empty if the provider reported no usage. */
export function totalOf(calls: (Usage | undefined)[]): Spent {
  return {
    calls: calls.length,
    inputTokens: sumBy(compact(calls), ({ prompt }) => prompt),
    outputTokens: sumBy(compact(calls), ({ completion }) => completion),
  };
}

/** Reads a copy of a backend's response. */
export async function usageIn(response: Response): Promise<Usage | undefined> {
  const stream = await response
    .clone()
    .text()
    .catch(() => "");
  const chunks = [...stream.matchAll(/^data: ({.*})$/gm)].map(([, json = ""]) => JSON.parse(json));
  return chunks.map(({ messageMetadata = {} }) => streamMetadataSchema.parse(messageMetadata).usage).findLast(Boolean);
}
