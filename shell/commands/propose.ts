import { isPlainObject, minBy } from "es-toolkit";
import type { ChangeKind } from "@/changes/kind";
import { MEGABYTE, megabytes } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";
import { readTableFile } from "@/lib/table-file";
import { nodeTypeOf } from "@/phoenix/nodes";
import { parseJsonObject } from "@/shell/arguments";
import { type Command, type CommandContext, defineCommand, lines, UsageError } from "@/shell/command";

const MAX_ROWS = 100_000;
const MAX_PAYLOAD_BYTES = 32 * MEGABYTE;

type Payload = Record<string, unknown>;

const kindFiles = import.meta.glob<ChangeKind>("../../changes/kinds/*.ts", { import: "default", eager: true });

const WORD = /[^\s",[\]]+/g;

const isId = (text: string): boolean => /^([\da-f]{16}){1,2}$/i.test(text) || nodeTypeOf(text) !== undefined;

/** JSON keeps its types, and the cells of a CSV are text. Bare ids are rows too, where a table would lose the first. */
function readRows(name: string, bytes: Uint8Array): unknown[] {
  const text = new TextDecoder().decode(bytes);
  const ids = text.matchAll(WORD).every(([word]) => isId(word)) && text.match(WORD);
  if (ids) return ids;
  const { columns, rows, records } = readTableFile(name, bytes);
  return records ?? rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));
}

function asObject(text: string): Payload | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isPlainObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** With no argument, the input is the payload or its rows. One object can be either: the schema tells which. */
function readLoneInput({ schema, rowsField }: ChangeKind, name: string, bytes: Uint8Array): Payload {
  const text = new TextDecoder().decode(bytes);
  if (!text.trim()) throw new UsageError("give the payload as a JSON argument or on stdin.");
  if (!rowsField) return parseJsonObject("the payload", text);
  const object = asObject(text);
  if (object && rowsField in object) return object;
  const withRows = { [rowsField]: readRows(name, bytes) };
  const readings = object ? [object, withRows] : [];
  return minBy(readings, (payload) => schema.safeParse(payload).error?.issues.length ?? 0) ?? withRows;
}

async function readPayload(
  kind: ChangeKind,
  json: string | undefined,
  file: string | undefined,
  { readBytes, readStdin }: CommandContext,
): Promise<Payload> {
  const { rowsField } = kind;
  const name = file ?? "stdin";
  const given = json ?? (file && file !== "-" && rowsField ? (await readStdin()).trim() || undefined : undefined);
  if (given === undefined) return readLoneInput(kind, name, await readBytes(file ?? "-"));

  const payload = parseJsonObject("the payload", given);
  if (!rowsField || [payload[rowsField] ?? []].flat().length > 0) {
    if (file === undefined) return payload;
    throw new UsageError(`give ${rowsField ? `"${rowsField}"` : "the payload"} in the JSON or in --file, not in both.`);
  }
  const bytes = await readBytes(file ?? "-");
  return file === undefined && bytes.length === 0 ? payload : { ...payload, [rowsField]: readRows(name, bytes) };
}

function checkSize(payload: Payload, rowsField = ""): void {
  const rows = payload[rowsField];
  if (Array.isArray(rows) && rows.length > MAX_ROWS) {
    throw new PerchError("invalid", `${rows.length} rows are over the limit of ${MAX_ROWS}. Propose them in parts.`);
  }
  if (new Blob([JSON.stringify(payload)]).size > MAX_PAYLOAD_BYTES) {
    throw new PerchError("invalid", `the payload is over ${megabytes(MAX_PAYLOAD_BYTES)}. Propose it in parts.`);
  }
}

function proposeCommand(name: string, kind: ChangeKind): Command {
  const { summary, help, rowsField } = kind;
  const rowsHelp = `Rows for "${rowsField}", as CSV, JSON Lines or a JSON array. They can be piped in too`;
  return defineCommand({
    summary,
    usage: "[JSON]",
    flags: { file: { value: "PATH", help: rowsField ? rowsHelp : "The payload, as a JSON file" } },
    details: help,
    async run({ args: [json, extra], flags }, context) {
      if (context.readOnly) {
        throw new PerchError("invalid", "a sub-agent cannot change anything. Say in your answer what should change.");
      }
      if (extra !== undefined) throw new UsageError(`"${extra}" is one argument too many. Put the JSON in quotes.`);
      const payload = await readPayload(kind, json === "-" ? undefined : json, flags.file, context);
      checkSize(payload, rowsField);
      return lines([`Staged: ${await context.host.stageChange(name, payload)}`]);
    },
  });
}

export default {
  summary: "Stages a change to Phoenix. Once the script has ended, the user sees its diff and decides.",
  usage: "KIND [JSON] [--file PATH]",
  subcommands: Object.fromEntries(
    Object.entries(kindFiles).map(([path, kind]) => {
      const name = path.replace(/^.*\/|\.ts$/g, "");
      return [name, proposeCommand(name, kind)];
    }),
  ),
  details: `\`propose KIND --help\` gives a kind's fields. The payload is an argument or comes on stdin.
Nothing is written while the script runs, so a change that builds on another needs a later script.
A change takes up to ${MAX_ROWS} rows and ${megabytes(MAX_PAYLOAD_BYTES)}.`,
} satisfies Command;
