import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { clip } from "@/lib/text";

const ERROR_EXCERPT_LENGTH = 500;

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issues = clip(z.prettifyError(result.error), ERROR_EXCERPT_LENGTH);
  throw new PerchError("invalid", `The request is not as /openapi.json describes it:\n${issues}`);
}

/** Whatever the content type says, since curl's default is not JSON. No body counts as an empty object. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text || "{}");
  } catch {
    throw new PerchError("invalid", "The request's body is not JSON.");
  }
}
