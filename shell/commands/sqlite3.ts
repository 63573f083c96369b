import { toProblem } from "@/lib/problem";
import { type Command, type CommandContext, lines, UsageError } from "@/shell/command";
import { SqliteDatabase } from "@/shell/sqlite/database";
import { isMode, MODES } from "@/shell/sqlite/formats";
import { DOT_COMMANDS, SqliteSession } from "@/shell/sqlite/session";
import type { ShellOutput } from "@/shell/types";

/** Each option as the dot command that it stands for. */
function optionAsInput(option: string, rest: string[]): string {
  const value = (): string => {
    const next = rest.shift();
    if (next === undefined) throw new UsageError(`-${option} needs a value.`);
    return next;
  };
  if (isMode(option)) return `.mode ${option}`;
  if (/^(no)?headers?$/.test(option)) return `.headers ${option.startsWith("no") ? "off" : "on"}`;
  if (option === "separator" || option === "nullvalue") return `.${option} "${value()}"`;
  if (option === "cmd") return value();
  if (option === "readonly") return "pragma query_only = on";
  if (option === "bail" || option === "batch") return "";
  throw new UsageError(`unknown option -${option}.`);
}

async function runSqlite(words: string[], context: CommandContext): Promise<ShellOutput> {
  const options: string[] = [];
  const operands: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, option] = word.match(/^--?([a-z]+)$/) ?? [];
    if (option) options.push(optionAsInput(option, rest));
    else operands.push(word);
  }
  const [file = "", ...statements] = operands;
  if (/^\s*(select|with|create|insert)\s|^\.import\s/i.test(file)) {
    throw new UsageError("the first argument names the database. For none, write: sqlite3 :memory: 'SQL'");
  }
  const path = file && file !== ":memory:" ? context.resolvePath(file) : undefined;
  const saved = path && (await context.fs.exists(path)) ? await context.readBytes(file) : new Uint8Array();
  if (saved.length > 0 && !new TextDecoder().decode(saved.subarray(0, 16)).startsWith("SQLite format 3")) {
    throw new UsageError(
      `${file} is not a database. To query a table file, write: sqlite3 :memory: '.import ${file} t' 'SQL'`,
    );
  }

  const database = await SqliteDatabase.open(saved, context.loadWasm);
  const session = new SqliteSession(database, context);
  let failure: string | undefined;
  try {
    for (const input of options) await session.execute(input);
    for (const input of statements.length > 0 ? statements : [await context.readStdin()]) await session.execute(input);
  } catch (error) {
    failure = toProblem(error).message.replace(/^SQLITE_\w+: sqlite3 result code \d+: /, "");
  }
  const changed = database.close();
  if (path && changed) await context.fs.writeFile(path, changed);
  return { stdout: session.stdout, stderr: failure ? lines([`sqlite3: ${failure}`]) : "", exitCode: failure ? 1 : 0 };
}

export default {
  summary:
    "SQLite on a database file or :memory:. SQL and dot commands come as arguments or on stdin; the first error ends them.",
  usage: "[options] DATABASE [SQL...]",
  details: `Options: ${MODES.map((mode) => `-${mode}`).join(" ")} -header -noheader -separator S -nullvalue S -cmd SQL -readonly
Dot commands: ${DOT_COMMANDS}
.import FILE TABLE reads CSV or TSV with a header row, JSON or JSON Lines (- is stdin). Numbers become numbers, empty cells NULL.
  spans | sqlite3 -json :memory: '.import - s' 'select name, count(*) n, avg(latency_ms) ms from s group by 1 order by n desc'`,
  runRaw: runSqlite,
} satisfies Command;
