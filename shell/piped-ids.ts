import { isPlainObject } from "es-toolkit";
import { readTableFile } from "@/lib/table-file";
import { clip } from "@/lib/text";
import { parsed, stringAt } from "@/phoenix/transcript/values";
import { UsageError } from "./command";

/** Where a row names a trace or session, the first choice first. */
export const TRACE_ID_FIELDS = ["trace_id", "traceId", "context.trace_id", "session_id", "sessionId", "span_id", "id"];

const HEX_ID = /^(?:[\da-f]{16}){1,2}$/i;

function plainName(column: string): string {
  return column.toLowerCase().replace(/[^a-z]/g, "");
}

function idIn(row: unknown, fields: readonly string[]): string {
  const id = typeof row === "string" ? row : stringAt(row, ...fields);
  if (id) return id;
  const advice = "Pipe in one ID, or one JSON object (jq -c), a line.";
  throw new UsageError(`this line has no ${fields[0]}: ${clip(JSON.stringify(row), 80)}. ${advice}`);
}

function idsInTable(text: string, fields: readonly string[]): string[] {
  const { columns, rows } = readTableFile("the IDs", new TextEncoder().encode(text));
  const positions = fields.map((field) => columns.map(plainName).indexOf(plainName(field)));
  return rows.map((row) => idIn(positions.map((position) => row[position]?.trim()).find(Boolean) ?? { row }, fields));
}

/** Reads IDs one a line, as JSON Lines, as one JSON value or as a table with a header. Of a row, the first of `fields` counts. */
export function readIds(input: string, fields: readonly string[]): string[] {
  const text = input.trim();
  const whole = parsed(text);
  if (Array.isArray(whole) || isPlainObject(whole)) return [whole].flat().map((row) => idIn(row, fields));

  const lines = text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
  const isHeader = (line: string): boolean =>
    !line.startsWith("{") && line.split(/[,;\t]/).some((cell) => fields.map(plainName).includes(plainName(cell)));
  if (lines.slice(0, 3).some(isHeader)) return lines.length > 1 ? idsInTable(text, fields) : [];
  return lines.flatMap((line) => {
    if (/^[[{]/.test(line)) return idIn(typeof parsed(line) === "string" ? { line } : parsed(line), fields);
    const words = line.split(/[\s,;]+/).filter(Boolean);
    return words.every((word) => HEX_ID.test(word)) ? words : line.replace(/^"(.*)"$/, "$1");
  });
}
