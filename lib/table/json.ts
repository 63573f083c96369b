import { isPlainObject } from "es-toolkit";
import { PerchError, toProblem } from "@/lib/problem";
import { asText, oneLine } from "@/lib/text";
import { checkTableSize, nameColumns, type Table } from "./table";

/** Reads an array of objects, an object that wraps one such array, or one object a line. */
export function readJson(text: string): Table {
  const [first = "", second] = text.trim().split(/[\r\n]+/, 2);
  if (second !== undefined && /^\{.*\}$/s.test(first.trim())) return readJsonLines(text);
  const document = parse(text, "It");
  return tabulate(Array.isArray(document) ? document : (wrappedRows(document) ?? [document]));
}

function readJsonLines(text: string): Table {
  const filled = text.split(/\r\n?|\n/).flatMap((json, index) => (json.trim() ? [{ json, line: index + 1 }] : []));
  return tabulate(
    filled.map(({ json, line }) => parse(json, `Line ${line}`)),
    filled.map(({ line }) => line),
  );
}

/** An integer too long for a double, such as an id, keeps its digits. */
function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
}

function parse(json: string, subject: string): unknown {
  try {
    return JSON.parse(json, /\d{16}/.test(json) ? keepDigits : undefined);
  } catch (error) {
    const fix = "Write an array of objects, or one object a line (jq -c).";
    throw new PerchError("invalid", `${subject} is not valid JSON: ${oneLine(toProblem(error).message)}. ${fix}`);
  }
}

function wrappedRows(document: unknown): unknown[] | undefined {
  if (!isPlainObject(document)) return undefined;
  const lists = Object.entries(document).filter(([, value]) => Array.isArray(value) && isPlainObject(value[0]));
  if (lists.length <= 1) return lists[0]?.[1];
  const names = lists.map(([name]) => name).join(", ");
  throw new PerchError("invalid", `It holds several lists of rows (${names}). Save the one that you want by itself.`);
}

function tabulate(items: unknown[], lines?: number[]): Table {
  const keys = new Set<string>();
  const records = items.map((item, index) => {
    if (!isPlainObject(item)) {
      const place = lines ? `Line ${lines[index]}` : `Item ${index + 1}`;
      throw new PerchError("invalid", `${place} is not an object. Write each row as {"column": value}.`);
    }
    for (const key of Object.keys(item)) keys.add(key);
    return item;
  });
  checkTableSize(records.length, keys.size);
  const headers = [...keys];
  const rows = records.map((record) =>
    headers.map((key) => (Object.hasOwn(record, key) ? asText(record[key] ?? "") : "")),
  );
  return { columns: nameColumns(headers), rows, lines, records };
}
