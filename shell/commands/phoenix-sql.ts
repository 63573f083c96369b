import { zipObject } from "es-toolkit";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { nameColumns } from "@/lib/table/table";
import { type CommandContext, defineCommand, jsonLines, lines } from "@/shell/command";
import { PHOENIX_SERVER } from "@/shell/types";

/** The most that Phoenix sends. */
const MAX_ROWS = 5000;

const replySchema = z.union([
  z.object({ error: z.object({ message: z.string() }) }),
  z.object({ columns: z.array(z.string()), rows: z.array(z.array(z.unknown())), row_count_is_partial: z.boolean() }),
]);

function refusal(reason: string): PerchError {
  return new PerchError(
    "phoenix-failed",
    reason.replace(/(call |use )?describeSqlSchema/gi, "$1phoenix-sql --schema TABLE"),
  );
}

async function callTool({ host }: CommandContext, tool: string, input: Record<string, unknown>): Promise<string> {
  const { text, isError } = await host.callMcpTool(PHOENIX_SERVER, tool, input);
  if (isError) throw refusal(text);
  return text;
}

export default defineCommand({
  summary:
    "Runs one read-only SELECT (an argument, a file or stdin) on Phoenix's database and prints JSON Lines. The fastest way to aggregate.",
  usage: "QUERY | --tables | --schema TABLES",
  flags: {
    tables: { help: "List the tables, with the SQL dialect (SQLite or PostgreSQL) and its functions" },
    schema: { value: "TABLES", help: "Show the columns of these tables, such as spans,traces" },
  },
  details: `It sees all projects and all time, whatever the page shows. At most 2 KB of SQL and ${MAX_ROWS} rows.
  projects(id, name)
  traces(id, project_rowid, trace_id, start_time, latency_ms, project_session_rowid)
  spans(id, trace_rowid, span_id, parent_id, name, span_kind, status_code, status_message, start_time, latency_ms,
        attributes, llm_token_count_prompt, llm_token_count_completion)
  span_annotations(span_rowid, name, label, score), trace_annotations(trace_rowid, name, label, score)

  phoenix-sql "select s.name, count(*) n from spans s join traces t on t.id = s.trace_rowid
    join projects p on p.id = t.project_rowid where p.name = 'shop' and s.status_code = 'ERROR'
    group by s.name order by n desc"`,
  async run({ args, flags }, context) {
    if (flags.tables || flags.schema !== undefined) {
      const tables = [flags.schema ?? [], args].flat().flatMap((list) => list.match(/\w+/g) ?? []);
      const text = await callTool(
        context,
        "describeSqlSchema",
        tables.length > 0 ? { tables, detail: "detailed" } : {},
      );
      const missing = text.match(/No allowlisted table matched [^.]*/);
      if (missing) throw refusal(`${missing[0]}. See: phoenix-sql --tables`);
      return lines([text.replace(/^-- For columns, call .*$/m, "-- For columns: phoenix-sql --schema TABLE")]);
    }
    const sql = await context.readQuery(args);
    const reply = replySchema.parse(JSON.parse(await callTool(context, "executeSql", { sql, row_limit: MAX_ROWS })));
    if ("error" in reply) throw refusal(reply.error.message);
    if (reply.row_count_is_partial) {
      throw refusal(
        `the result is over Phoenix's limit of ${MAX_ROWS} rows or 4 MB. Aggregate, select less, or page with ORDER BY, LIMIT and OFFSET.`,
      );
    }
    const columns = nameColumns(reply.columns);
    return jsonLines(reply.rows.map((row) => zipObject(columns, row)));
  },
});
