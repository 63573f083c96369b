import { json } from "node:stream/consumers";
import { sendJson, serveOnLoopback } from "@/scripts/lib/loopback";

const TOKEN = "secret-token";

const tool = (name: string) => ({ name, description: `Does ${name}.\n\nAt length.`, inputSchema: { type: "object" } });

/** An MCP server that wants a token, with an allowed tool `search` and another, `file`. Both echo their `text`. */
export async function startMcpServer() {
  const calls: unknown[] = [];
  const server = await serveOnLoopback(async (request, response) => {
    const { authorization } = request.headers;
    if (authorization !== `Bearer ${TOKEN}`) return response.writeHead(403).end(`Refused ${authorization}`);
    const { id, method, params } = (await json(request)) as any;
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call") calls.push([params.name, params.arguments]);
    const result = {
      initialize: {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "notes", version: "1" },
      },
      "tools/list": params?.cursor ? { tools: [tool("file")] } : { tools: [tool("search")], nextCursor: "2" },
      "tools/call": {
        content: [{ type: "text", text: `got ${params?.arguments?.text}` }],
        isError: params?.arguments?.text === "bad",
      },
    }[method as string];
    sendJson(response, 200, {
      jsonrpc: "2.0",
      id,
      ...(result ? { result } : { error: { code: -32601, message: "Unknown" } }),
    });
  });
  const mcpServers = [{ name: "notes", url: `${server.url}/mcp`, token: TOKEN, allowedTools: ["search"] }];
  return { calls, mcpServers, close: server.close };
}
