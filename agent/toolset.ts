import type { JSONSchema7 } from "@ai-sdk/provider";
import { jsonSchema, type Schema, type ToolSet, tool } from "ai";
import { mapValues, memoize, omit, pickBy } from "es-toolkit";
import { z } from "zod";
import { clientTools } from "@/tools";
import { searchPhoenix } from "@/tools/search-phoenix";
import { searchDocs } from "./docs-search";
import type { ParsedRequest } from "./request";

/** Converted once. A valid input passes on as the model wrote it, so that the history repeats it byte for byte. */
const schemaOf = memoize((schema: z.ZodType): Schema<never> => {
  const converted = omit(z.toJSONSchema(schema, { target: "draft-7", io: "input" }), ["$schema"]);
  return jsonSchema(converted as JSONSchema7, {
    validate(value) {
      const { error } = schema.safeParse(value);
      return error
        ? { success: false, error: new Error(z.prettifyError(error)) }
        : { success: true, value: value as never };
    },
  });
});

/** Perch's tools for a request, always in the same order. Client tools have no `execute`: the engine runs them. */
export function toolsFor({ mode, toolsOff }: ParsedRequest, docsUrl: string, signal: AbortSignal): ToolSet {
  if (mode === "plain") return {};
  const forMode = pickBy(
    clientTools,
    ({ forSubagents }) => mode === "chat" || forSubagents === true,
  ) as typeof clientTools;
  const tools: ToolSet = {
    ...mapValues(forMode, ({ description, inputSchema }) => ({ description, inputSchema: schemaOf(inputSchema) })),
    search_phoenix: tool({
      description: searchPhoenix.description,
      inputSchema: schemaOf(searchPhoenix.inputSchema) as Schema<{ query: string }>,
      execute: (input) => searchPhoenix.run(input, (query) => searchDocs(docsUrl, query, signal)),
    }),
  };
  return omit(tools, toolsOff);
}
