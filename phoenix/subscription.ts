import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "./client";

const ACCEPT = 'multipart/mixed;boundary="graphql";subscriptionSpec=1.0,application/json';

const errorsSchema = z.array(z.object({ message: z.string() })).nullish();

/** A heartbeat has neither field. A refusal that comes before the subscription starts has `errors` at the top. */
const partSchema = z.object({
  payload: z.object({ data: z.unknown().optional(), errors: errorsSchema }).nullish(),
  errors: errorsSchema,
});

/**
 * The JSON parts of a multipart body. Each is one line, so it is handed on at its own line break, without waiting
 * for the boundary after it.
 */
export async function* readJsonParts(body: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<unknown> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let line = "";
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const [rest = "", ...later] = chunk.value.split("\n");
      line += rest;
      for (const next of later) {
        if (line.startsWith("{")) yield JSON.parse(line);
        line = next;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Runs a GraphQL subscription over HTTP, and yields each result. Leaving the loop, or `hangUp`, closes the connection. */
export async function* subscribe<Data>(
  phoenix: PhoenixClient,
  schema: z.ZodType<Data>,
  query: string,
  variables: object,
  hangUp?: AbortSignal,
): AsyncGenerator<Data> {
  const response = await phoenix.send("/graphql", {
    method: "POST",
    headers: { "content-type": "application/json", accept: ACCEPT },
    body: JSON.stringify({ query, variables }),
    signal: hangUp,
  });
  const type = response.headers.get("content-type") ?? "no content type";
  if (!response.body || !/multipart|json/.test(type)) {
    await response.body?.cancel();
    const message = `${phoenix.baseUrl}/graphql answered a subscription with ${type}. Check any proxy in front of Phoenix.`;
    throw new PerchError("phoenix-failed", message);
  }
  for await (const part of type.includes("multipart") ? readJsonParts(response.body) : [await response.json()]) {
    const { payload, errors = payload?.errors } = partSchema.parse(part);
    if (errors?.length) {
      throw new PerchError("phoenix-failed", `Phoenix refused: ${errors.map(({ message }) => message).join("\n")}`);
    }
    if (payload?.data) yield schema.parse(payload.data);
  }
}
