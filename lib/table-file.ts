import { megabytes } from "./bytes";
import { PerchError, toProblem } from "./problem";
import { readDelimited } from "./table/delimited";
import { readJson } from "./table/json";
import { MAX_TABLE_BYTES, type Table } from "./table/table";

/** As copied from a chat or a README. Its lines stay, empty, so that line numbers hold. */
const CODE_FENCE = /^\s*```\w*([\r\n][\s\S]*[\r\n])```\s*$/;
/** A comment on top counts too, so that the file is refused as JSON and not misread as CSV. */
const LOOKS_LIKE_JSON = /^\s*(?:(?:\/\/|#).*[\r\n]\s*)?(\{\s*["}]|\[\s*[[\]{"\d])/;

/** Reads CSV, TSV, JSON or JSON Lines, told apart by their content. `name` is for the messages. */
export function readTableFile(name: string, bytes: Uint8Array): Table {
  try {
    const text = decode(bytes).replace(CODE_FENCE, "$1");
    const table = LOOKS_LIKE_JSON.test(text) ? readJson(text) : readDelimited(text);
    if (table.rows.length > 0 && table.columns.length > 0) return table;
    throw new PerchError("invalid", "It has no rows. A table needs column names and at least one row.");
  } catch (error) {
    throw new PerchError("invalid", `Cannot read ${name}. ${toProblem(error).message}`, { cause: error });
  }
}

function decode(bytes: Uint8Array): string {
  if (bytes.length > MAX_TABLE_BYTES) {
    throw new PerchError("invalid", `It is over ${megabytes(MAX_TABLE_BYTES)}. Keep fewer rows or columns.`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new PerchError("invalid", "It is not UTF-8 text. Save it as CSV UTF-8 or JSON.");
  }
}
