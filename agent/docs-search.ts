import { createMCPClient } from "@ai-sdk/mcp";
import { z } from "zod";

const CONNECT_TIMEOUT_MS = 3_000;
const TOTAL_TIMEOUT_MS = 10_000;

const resultSchema = z.object({
  isError: z.literal(false).optional(),
  content: z.array(z.object({ text: z.string().optional() })),
});

/** Asks a docs MCP server's search tool. The query is all that the server is sent. */
export async function searchDocs(url: string, query: string, stop: AbortSignal): Promise<string> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TOTAL_TIMEOUT_MS)]);
  const client = await createMCPClient({
    clientName: "perch",
    transport: { type: "http", url, fetch: (input, init) => fetch(input, { ...init, credentials: "omit" }) },
    protocolVersionDiscovery: false,
    initializationOptions: { signal, timeout: CONNECT_TIMEOUT_MS },
  });
  try {
    // The host derives the tool's name from the site's, and has changed how.
    const { tools } = await client.listTools({ options: { signal } });
    const search = tools.find(({ name }) => /^search/i.test(name));
    if (!search) throw new Error(`${url} has no search tool.`);
    const result = await client.callTool({ name: search.name, arguments: { query }, options: { signal } });
    return resultSchema
      .parse(result)
      .content.flatMap(({ text }) => text ?? [])
      .join("\n\n");
  } finally {
    client.close().catch(() => {});
  }
}
