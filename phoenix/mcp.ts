import { pick } from "es-toolkit";
import { z } from "zod";
import { type McpSession, type McpTool, mcpToolSchema, openMcpSession } from "@/lib/mcp";
import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import { PhoenixClient, type PhoenixConnection } from "./client";

/** Called so often that asking first whether they only read would double their cost. */
const SQL_TOOLS = ["executeSql", "describeSqlSchema"];

function isReadOnly(tool: McpTool): boolean {
  return tool.annotations?.readOnlyHint === true;
}

/**
 * Phoenix's own MCP server, cut down to the tools that it marks as read-only. In code mode it lists only a catalog
 * and `execute`, which can call any tool and so is never offered; the catalog's tools answer direct calls too.
 */
export async function openPhoenixMcp(connection: PhoenixConnection, signal: AbortSignal): Promise<McpSession> {
  const phoenix = new PhoenixClient(connection);
  const url = `${phoenix.baseUrl}/mcp`;
  const fetch: Fetch = (_url, init = {}) =>
    phoenix.send("/mcp", pick(init, ["method", "headers", "body", "signal"])).catch((error: unknown) => {
      // The MCP client has to see a refusal as a response: that is how it finds an older Phoenix's protocol.
      const isRefusal = error instanceof PerchError && ["phoenix-failed", "not-found"].includes(error.kind);
      if (isRefusal) return new Response(error.message, { status: 400 });
      throw error;
    });
  const session = await openMcpSession({ url, fetch }, signal).catch((error: unknown) => {
    if (error instanceof PerchError) throw error;
    const message = `No MCP server answers at ${url}: it is switched off, or a proxy is in the way. Use spans, traces or phoenix-gql.`;
    throw new PerchError("phoenix-failed", message, { cause: error });
  });

  async function findTools(catalogTool: string, input: object): Promise<McpTool[]> {
    const listed = await session.listTools();
    if (!listed.some(({ name }) => name === catalogTool)) return listed;
    const { text } = await session.callTool(catalogTool, { ...input, detail: "full" });
    // A name that the catalog lacks comes back as a sentence, or as an entry of another shape.
    const entries = text.startsWith("[") ? z.array(z.unknown()).parse(JSON.parse(text)) : [];
    return entries.flatMap((entry) => mcpToolSchema.safeParse(entry).data ?? []);
  }

  return {
    close: session.close,
    listTools: async () => (await findTools("list_tools", {})).filter(isReadOnly),
    async callTool(name, input) {
      const mayRun =
        SQL_TOOLS.includes(name) ||
        (await findTools("get_schema", { tools: [name] })).some((tool) => tool.name === name && isReadOnly(tool));
      if (!mayRun)
        throw new PerchError("invalid", `${name} is not one of Phoenix's read-only tools. See: mcp list phoenix`);
      return session.callTool(name, input);
    },
  };
}
