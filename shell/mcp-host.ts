import { noop } from "es-toolkit";
import type { McpResult, McpSession, McpTool } from "@/lib/mcp";
import { PerchError, toProblem } from "@/lib/problem";
import { type McpServer, PHOENIX_SERVER, type ShellRequest } from "./types";

export interface McpCalls {
  listMcpServers(): string[];
  listMcpTools(server: string): Promise<McpTool[]>;
  callMcpTool(server: string, tool: string, input: Record<string, unknown>): Promise<McpResult>;
}

/** MCP runs outside the Worker, so that neither tokens nor the user's approval are within a script's reach. */
export function serveMcp(request: ShellRequest, ended: AbortSignal): McpCalls {
  const userServers = new Map(
    request.mcpServers.map((server) => [server.name === PHOENIX_SERVER ? `my-${server.name}` : server.name, server]),
  );
  const names = [PHOENIX_SERVER, ...userServers.keys()];
  const sessions = new Map<string, Promise<McpSession>>();
  ended.addEventListener("abort", () => {
    for (const session of sessions.values()) session.then(({ close }) => close()).catch(noop);
  });

  /** Undefined for Phoenix's own. */
  function findUserServer(name: string): McpServer | undefined {
    if (names.includes(name)) return userServers.get(name);
    throw new PerchError("not-found", `there is no server "${name}". The servers are: ${names.join(", ")}.`);
  }

  async function connect(server: McpServer | undefined): Promise<McpSession> {
    if (!server) return (await import("@/phoenix/mcp")).openPhoenixMcp(request.phoenix, ended);
    return (await import("@/lib/mcp")).openMcpSession({ url: server.url, token: server.token, fetch }, ended);
  }

  async function withSession<Result>(name: string, use: (session: McpSession) => Promise<Result>): Promise<Result> {
    const server = findUserServer(name);
    const session = sessions.get(name) ?? connect(server);
    sessions.set(name, session);
    session.catch(() => sessions.delete(name));
    try {
      return await use(await session);
    } catch (error) {
      if (!server) throw error;
      const { message } = toProblem(error);
      // A server may quote the request, and a failed fetch its address, which can hold a key too.
      const reason = [server.token, server.url].reduce<string>(
        (text, secret) => (secret ? text.replaceAll(secret, "…") : text),
        message,
      );
      throw new PerchError(
        "invalid",
        `the server ${name} failed: ${reason}. Check the call, and the server's address and token in Perch's settings.`,
      );
    }
  }

  return {
    listMcpServers: () => names,
    async listMcpTools(name) {
      const server = findUserServer(name);
      const tools = await withSession(name, (session) => session.listTools());
      return server && request.readOnly ? tools.filter((tool) => server.allowedTools.includes(tool.name)) : tools;
    },
    async callMcpTool(name, tool, input) {
      const server = findUserServer(name);
      if (server && !server.allowedTools.includes(tool)) {
        if (request.readOnly)
          throw new PerchError(
            "invalid",
            `${tool} needs the user's approval, which a sub-agent cannot ask for. Leave this call to the main chat.`,
          );
        if (!(await request.confirmMcpCall({ server: server.name, tool, input }))) {
          throw new PerchError("invalid", `the user declined the call to ${tool}. Do not retry it.`);
        }
        ended.throwIfAborted();
      }
      return withSession(name, (session) => session.callTool(tool, input));
    },
  };
}
