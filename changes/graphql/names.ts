import { chunk, groupBy, uniq } from "es-toolkit";
import { z } from "zod";
import type { Cell } from "@/changes/preview";
import { PerchError, toProblem } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { nodeTypeOf } from "@/phoenix/nodes";

const MAX_IDS = 5_000;

/** Phoenix takes up to 50 aliases in a query. */
const IDS_PER_QUERY = 40;

const found = z.object({
  name: z.string().nullish(),
  spanId: z.string().optional(),
  traceId: z.string().optional(),
  sessionId: z.string().optional(),
});

type Found = z.infer<typeof found>;

/** What tells an object apart, where that is not just its name. */
const FIELDS: Record<string, string> = { Span: "name spanId", Trace: "traceId", ProjectSession: "sessionId" };

const PATHS: Record<string, (id: string, object: Found) => string> = {
  Project: (id) => `/projects/${id}`,
  Dataset: (id) => `/datasets/${id}`,
  Prompt: (id) => `/prompts/${id}`,
  Span: (_, { spanId }) => `/redirects/spans/${spanId}`,
  Trace: (_, { traceId }) => `/redirects/traces/${traceId}`,
};

/** Phoenix skips stray characters in an id, which would hide its object from the card. */
function typeOf(id: string): string {
  const type = nodeTypeOf(id);
  if (type) return type;
  throw new PerchError("invalid", `"${id}" is not a node id. Look the object's \`id\` up with phoenix-gql.`);
}

async function lookUp(phoenix: PhoenixClient, type: string, ids: string[]): Promise<Record<string, Found>> {
  const selection = `{ ... on ${type} { ${FIELDS[type] ?? "name"} } }`;
  const fields = ids.map((id, index) => `n${index}: node(id: ${JSON.stringify(id)}) ${selection}`);
  try {
    return await phoenix.graphql(z.record(z.string(), found), `{ ${fields.join(" ")} }`);
  } catch (error) {
    const { kind, message } = toProblem(error);
    if (kind !== "phoenix-failed") throw error;
    if (message.includes("Unknown node type")) return {};
    throw new PerchError("not-found", `A ${type} that the mutation names may not exist. ${message}`);
  }
}

/** Each id as people know its object: by name or, where Phoenix gives none, by type and number. */
export async function nameIds(
  phoenix: PhoenixClient,
  ids: string[],
  hasName: (type: string) => boolean,
): Promise<Map<string, Cell>> {
  if (ids.length > MAX_IDS) throw new PerchError("invalid", `It names over ${MAX_IDS} objects. Propose it in parts.`);
  const cells = new Map<string, Cell>();
  for (const [type, ofType] of Object.entries(groupBy(uniq(ids), typeOf))) {
    for (const batch of chunk(ofType, IDS_PER_QUERY)) {
      const objects = type in FIELDS || hasName(type) ? await lookUp(phoenix, type, batch) : {};
      for (const [index, id] of batch.entries()) {
        const object = objects[`n${index}`];
        const name = object?.name ?? object?.traceId ?? object?.sessionId;
        const text = name ? `${type} "${name}"` : atob(id).replace(":", " #");
        const path = object && PATHS[type]?.(encodeURIComponent(id), object);
        cells.set(id, path ? { text, path } : text);
      }
    }
  }
  return cells;
}
