import { z } from "zod";

const MAX_QUERY_LENGTH = 300;
const MAX_RESULT_LENGTH = 8_000;

const inputSchema = z.object({ query: z.string().min(1).max(MAX_QUERY_LENGTH) });

/** A server tool: the backend runs it. */
export const searchPhoenix = {
  description:
    "Searches the Phoenix docs: features, set-up, SDKs and instrumentation. " +
    "The query goes to a public server, so put no trace data in it.",
  inputSchema,
  async run({ query }: z.infer<typeof inputSchema>, searchDocs: (query: string) => Promise<string>): Promise<string> {
    try {
      const found = await searchDocs(query);
      if (found.length <= MAX_RESULT_LENGTH) return found || "The docs have nothing on that. Try other words.";
      return `${found.slice(0, MAX_RESULT_LENGTH).toWellFormed()}\n[Cut here. A narrower query finds the rest.]`;
    } catch {
      return "The Phoenix docs could not be reached. Go on without them, and say what you could not check.";
    }
  },
};
