import { PerchError } from "@/lib/problem";
import { type CommandContext, lines } from "@/shell/command";
import type { SqliteDatabase } from "./database";
import { formatResult, isMode, MODES, type OutputSettings } from "./formats";
import { importTable } from "./import-table";

export const DOT_COMMANDS =
  ".import .mode .headers .separator .nullvalue .tables .schema .indexes .output .once .read .print .quit";

const MAX_READ_DEPTH = 25;

function splitWords(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double?.replaceAll("\\t", "\t") ?? single ?? word,
  );
}

/** What the sqlite3 program does with its input: SQL statements, and dot commands on lines of their own. */
export class SqliteSession {
  readonly settings: OutputSettings = { mode: "list", nullValue: "" };
  stdout = "";
  private redirect?: { path: string; isOnce: boolean };
  private hasQuit = false;
  private readonly files = new Map<string, Uint8Array>();

  constructor(
    private readonly database: SqliteDatabase,
    private readonly context: CommandContext,
  ) {
    database.db.createFunction("readfile", (_context, path) => {
      const bytes = this.files.get(String(path));
      if (bytes) return new TextDecoder().decode(bytes);
      throw new Error("readfile() takes the file's name as a literal, as in readfile('spans.json')");
    });
  }

  async execute(input: string, depth = 0): Promise<void> {
    let sql = "";
    for (const line of input.split(/(?<=\n)/)) {
      if (this.hasQuit) return;
      if (/^\s*\.[a-z]/.test(line) && /^(\s|--.*\n)*$/.test(sql)) {
        await this.runDotCommand(splitWords(line), depth);
        continue;
      }
      for (const piece of line.split(/(?<=;)/)) {
        sql += piece;
        if (!piece.endsWith(";") || !this.database.isComplete(sql)) continue;
        await this.runStatement(sql);
        sql = "";
      }
    }
    if (sql.trim()) await this.runStatement(sql);
  }

  private async runStatement(sql: string): Promise<void> {
    if (/^\s*(attach\b|vacuum\s+into\b)/i.test(sql)) {
      throw new PerchError("invalid", "only one database file can be open. Use .import, or cp to copy it.");
    }
    // SQL functions cannot wait, so their files are read first.
    for (const [, path = ""] of sql.matchAll(/\breadfile\(\s*'([^']*)'/gi))
      this.files.set(path, await this.context.readBytes(path));
    await this.print(formatResult(this.database.run(sql), this.settings));
  }

  private async print(text: string): Promise<void> {
    if (!this.redirect) this.stdout += text;
    else await this.context.fs.appendFile(this.redirect.path, text);
    if (this.redirect?.isOnce) this.redirect = undefined;
  }

  private printSchema(column: string, types: string, pattern = "%"): Promise<void> {
    const query = `select ${column} from sqlite_schema where type in (${types}) and sql is not null and tbl_name like ? order by tbl_name`;
    return this.print(lines(this.database.db.selectValues(query, [pattern]).map(String)));
  }

  private async runDotCommand([command, ...args]: string[], depth: number): Promise<void> {
    const [first = ""] = args;
    const { settings, context } = this;
    switch (command) {
      case ".mode":
        if (!isMode(first))
          throw new PerchError("invalid", `there is no mode "${first}". The modes are ${MODES.join(", ")}.`);
        return void Object.assign(settings, { mode: first, separator: undefined });
      case ".header":
      case ".headers":
        return void Object.assign(settings, { headers: /^(on|yes|true|1)$/i.test(first) });
      case ".separator":
        return void Object.assign(settings, { separator: first });
      case ".nullvalue":
        return void Object.assign(settings, { nullValue: first });
      case ".tables":
        return this.printSchema("name", "'table', 'view'", args[0]);
      case ".indexes":
        return this.printSchema("name", "'index'", args[0]);
      case ".schema":
        return this.printSchema("sql || ';'", "'table', 'view', 'index', 'trigger'", args[0]);
      case ".print":
        return this.print(lines([args.join(" ")]));
      case ".output":
      case ".once":
        this.redirect =
          first && first !== "stdout" ? { path: context.resolvePath(first), isOnce: command === ".once" } : undefined;
        return this.redirect && context.fs.writeFile(this.redirect.path, "");
      case ".read":
        if (depth >= MAX_READ_DEPTH)
          throw new PerchError("invalid", `.read is nested over ${MAX_READ_DEPTH} deep. Does ${first} read itself?`);
        return this.execute(await context.readText(first), depth + 1);
      case ".import": {
        // The format and the header are found from the content, which is what these options would say.
        const skip = args.findIndex((word, index) => /^--?skip$/.test(word) && args[index + 1] === "1");
        const [file, table, extra] = args
          .toSpliced(skip, skip < 0 ? 0 : 2)
          .filter((word) => !/^--?(csv|json)$/.test(word));
        if (!file || !table || extra)
          throw new PerchError("invalid", "write .import FILE TABLE. The file's first row names the columns.");
        return importTable(this.database.db, table, file, await context.readBytes(file));
      }
      case ".quit":
      case ".exit":
        this.hasQuit = true;
        return;
      // Here an error always ends the input, and columns are as wide as they need to be.
      case ".bail":
      case ".width":
        return;
      default:
        throw new PerchError("invalid", `there is no ${command}. The dot commands are ${DOT_COMMANDS}`);
    }
  }
}
