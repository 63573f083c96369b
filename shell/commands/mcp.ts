import type { McpTool } from "@/lib/mcp";
import { PerchError, toProblem } from "@/lib/problem";
import { clip, oneLine } from "@/lib/text";
import { parseJsonObject } from "@/shell/arguments";
import { type Command, defineCommand, jsonLines, lines, UsageError } from "@/shell/command";

const SUMMARY_LENGTH = 100;

function summarize(server: string, { name, description }: McpTool): string {
  const [opening = ""] = (description ?? "").trim().split("\n\n");
  return `${server} ${name}: ${clip(oneLine(opening), SUMMARY_LENGTH)}`;
}

const list = defineCommand({
  summary: "Lists the tools in a line each. With TOOL, prints its whole description and input schema.",
  usage: "[SERVER [TOOL]]",
  flags: {},
  async run({ args: [server, toolName] }, { host, warn }) {
    if (server && toolName) {
      const tool = (await host.listMcpTools(server)).find(({ name }) => name === toolName);
      if (!tool) throw new PerchError("not-found", `${server} offers no tool "${toolName}". See: mcp list ${server}`);
      return jsonLines([{ name: tool.name, description: tool.description, inputSchema: tool.inputSchema }]);
    }
    const servers = server ? [server] : await host.listMcpServers();
    const listings = await Promise.allSettled(
      servers.map(async (name) => (await host.listMcpTools(name)).map((tool) => summarize(name, tool))),
    );
    const failures = listings.filter((listing) => listing.status === "rejected");
    for (const { reason } of failures) warn(toProblem(reason).message);
    const stdout = lines(listings.flatMap((listing) => (listing.status === "fulfilled" ? listing.value : [])));
    return { stdout, exitCode: Math.sign(failures.length) };
  },
});

const call = defineCommand({
  summary: "Calls a tool with a JSON object (- reads it from stdin) and prints the result.",
  usage: "SERVER TOOL [JSON]",
  flags: {},
  async run({ args: [server, tool, json = "{}", extra] }, { host, readStdin }) {
    if (!server || !tool || extra) throw new UsageError("give a server, a tool and the input as one JSON argument.");
    const input = parseJsonObject("the input", json === "-" ? await readStdin() : json);
    const { text, isError } = await host.callMcpTool(server, tool, input);
    if (isError) throw new PerchError("invalid", `${text}\nSee the tool's input: mcp list ${server} ${tool}`);
    return lines([text]);
  },
});

export default {
  summary: "The read-only tools of Phoenix's MCP server (phoenix), and the tools of the user's own servers.",
  usage: "list|call ...",
  subcommands: { list, call },
  details: `A call to one of the user's servers asks the user first, unless they have allowed that tool.
  mcp call phoenix getProjects '{"limit": 5}'`,
} satisfies Command;
