import { createMCPClient } from "@ai-sdk/mcp";
import { z } from "zod";
import type { Fetch } from "./remote-fetch";

export const mcpToolSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  inputSchema: z.unknown(),
  annotations: z.object({ readOnlyHint: z.boolean().nullish() }).nullish(),
});

export type McpTool = z.infer<typeof mcpToolSchema>;

export interface McpResult {
  text: string;
  isError: boolean;
}

export interface McpSession {
  listTools(): Promise<McpTool[]>;
  callTool(name: string, input: Record<string, unknown>): Promise<McpResult>;
  close(): Promise<void>;
}

export interface McpEndpoint {
  url: string;
  token?: string;
  fetch: Fetch;
}

const LOOKUP_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 300_000;

/** No real server has this many pages of tools. */
const MAX_TOOL_PAGES = 100;

const resultSchema = z.object({
  content: z
    .array(
      z.object({
        type: z.string(),
        text: z.string().optional(),
        resource: z.object({ text: z.string().optional() }).optional(),
      }),
    )
    .default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().default(false),
});

/** Connects to an MCP server over streamable HTTP. */
export async function openMcpSession({ url, token, fetch }: McpEndpoint, signal: AbortSignal): Promise<McpSession> {
  const lookup = { signal, timeout: LOOKUP_TIMEOUT_MS };
  const client = await createMCPClient({
    clientName: "perch",
    initializationOptions: lookup,
    transport: {
      type: "http",
      url,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      // A GET opens a stream for the server's own notifications, which nobody here reads.
      fetch: async (input, init) =>
        init?.method === "GET" ? new Response(null, { status: 405 }) : fetch(input, { ...init, credentials: "omit" }),
    },
  });
  return {
    async listTools() {
      const tools: McpTool[] = [];
      let cursor: string | undefined;
      for (let page = 0; page < MAX_TOOL_PAGES; page++) {
        const reply = await client.listTools({ params: cursor ? { cursor } : undefined, options: lookup });
        tools.push(...z.array(mcpToolSchema).parse(reply.tools));
        cursor = reply.nextCursor;
        if (!cursor) return tools;
      }
      throw new Error(`its list of tools goes on past ${MAX_TOOL_PAGES} pages`);
    },
    async callTool(name, input) {
      const reply = await client.callTool({ name, arguments: input, options: { signal, timeout: CALL_TIMEOUT_MS } });
      const { content, structuredContent, isError } = resultSchema.parse(reply);
      const parts = content.map(({ type, text, resource }) => text ?? resource?.text ?? `[${type} left out]`);
      return { text: parts.length > 0 ? parts.join("\n") : JSON.stringify(structuredContent ?? null), isError };
    },
    close: () => client.close(),
  };
}
