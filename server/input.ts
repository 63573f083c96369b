import { z } from "zod";
import { MEGABYTE } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";
import { clip } from "@/lib/text";
import { Refusal } from "./refusal";

const ERROR_EXCERPT_LENGTH = 500;

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issues = clip(z.prettifyError(result.error), ERROR_EXCERPT_LENGTH);
  throw new PerchError("invalid", `The request is not as /openapi.json describes it:\n${issues}`);
}

/** Whatever the content type says, since curl's default is not JSON. No body counts as an empty object. */
export async function readJson(body: AsyncIterable<Buffer>, maxMegabytes: number): Promise<unknown> {
  const maxBytes = maxMegabytes * MEGABYTE;
  const chunks: Buffer[] = [];
  let size = 0;
  // The excess is read and dropped: a client that is cut off while it sends never sees why.
  for await (const chunk of body) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
  }
  if (size > maxBytes) {
    const message = `The team server takes ${maxMegabytes} MB in one request. Send fewer or smaller files.`;
    throw new Refusal(413, "invalid", message);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)) || "{}");
  } catch {
    throw new PerchError("invalid", "The request's body is not JSON.");
  }
}
