import { countBy, maxBy } from "es-toolkit";
import Papa from "papaparse";
import { PerchError } from "@/lib/problem";
import { checkTableSize, nameColumns, type Table } from "./table";

/** In a tie the earlier wins: a comma is the likeliest to be part of a value. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 50;
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t ]*$/im;

interface Row {
  cells: string[];
  line: number;
  /** How far its filled cells reach. */
  extent: number;
  followsGap: boolean;
  brokenQuote: boolean;
}

/** Reads CSV and its kin as spreadsheets and people write them. */
export function readDelimited(saved: string): Table {
  // A file may mix line endings, and the parser takes only one.
  let text = saved.replace(/\r\n?/g, "\n");
  const declared = SEPARATOR_LINE.exec(text.trimStart().split("\n", 1).join());
  if (declared) text = text.replace(SEPARATOR_LINE, "");
  const separator = declared?.[1] ?? guessSeparator(text);

  const all = splitRows(text, separator);
  const broken = all.find((row) => row.brokenQuote);
  if (broken) {
    const fix = 'Close it, and write a quote inside a quoted cell as "".';
    throw new PerchError("invalid", `A quote on line ${broken.line} is not closed properly. ${fix}`);
  }
  const start = findHeader(all.slice(0, SAMPLE_ROWS));
  const header = all[start];
  if (!header) return { columns: [], rows: [] };
  const body = all.slice(start + 1);

  const width = body.reduce((widest, row) => Math.max(widest, row.extent), header.extent);
  const ragged = body.find((row) => row.extent > header.cells.length || row.cells.length < header.extent);
  if (ragged) {
    throw new PerchError(
      "invalid",
      `Line ${ragged.line} has ${ragged.cells.length} cells, but the header on line ${header.line} has ${header.extent}. ` +
        `Give each row one cell per column, and quote cells that contain ${JSON.stringify(separator)}.`,
    );
  }
  checkTableSize(body.length, width);
  // A margin of empty columns on the left is no part of the table.
  let margin = 0;
  while (!header.cells[margin]?.trim() && body.every(({ cells }) => !cells[margin]?.trim())) margin++;
  const columns = nameColumns(header.cells.slice(margin, width));
  // In a file typed as "a, b", the space belongs to the separator.
  const isSpaced = width > 1 && header.cells.slice(1).every((cell) => cell.startsWith(" "));
  const unspace = (cell = ""): string => (isSpaced ? cell.trimStart() : cell);
  return {
    columns,
    rows: body.map(({ cells }) => columns.map((_, index) => unspace(cells[margin + index]))),
    lines: body.map((row) => row.line),
    separator,
  };
}

/** The rows that are not empty. */
function splitRows(text: string, delimiter: string, limit = Number.POSITIVE_INFINITY): Row[] {
  const rows: Row[] = [];
  let line = 1;
  let followsGap = false;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    // Fast mode splits the whole text before the first row, however few are wanted.
    fastMode: false,
    step({ data: cells, errors }, parser) {
      const extent = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
      if (extent > 0) rows.push({ cells, line, extent, followsGap, brokenQuote: errors.length > 0 });
      followsGap = extent === 0;
      for (const cell of cells) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      line++;
      if (rows.length >= limit) parser.abort();
      checkTableSize(rows.length - SAMPLE_ROWS, 1);
    },
  });
  return rows;
}

/** The most frequent value, the larger in a tie, and how often it occurs. */
function commonest(values: number[]): { value: number; count: number } {
  const counts = countBy(values, (value) => value);
  const candidates = values.toSorted((a, b) => b - a).map((value) => ({ value, count: counts[value] ?? 0 }));
  return maxBy(candidates, ({ count }) => count) ?? { value: 0, count: 0 };
}

/** The one that splits the most rows into the same number of cells. A title would mislead the parser's own guess. */
function guessSeparator(text: string): string {
  const scored = SEPARATORS.map((separator) => {
    const rows = splitRows(text, separator, SAMPLE_ROWS);
    const widths = rows.filter((row) => !row.brokenQuote && row.cells.length > 1).map((row) => row.cells.length);
    const { count } = commonest(widths);
    // In a single column of prose, a few rows have a semicolon.
    const splitsTable = rows[0]?.cells.length !== 1 || (count > 1 && rows.at(-1)?.cells.length !== 1);
    return { separator, score: splitsTable ? count : 0 };
  });
  const best = maxBy(scored, ({ score }) => score);
  return best?.score ? best.separator : ",";
}

/** Skips titles and notes: rows that are much narrower than the table, or narrower and set off by an empty row. */
function findHeader(rows: Row[]): number {
  const width = commonest(rows.map((row) => row.extent).filter((extent) => extent > 1)).value;
  const firstFull = rows.findIndex((row) => row.extent >= width);
  const index = rows[firstFull]?.followsGap ? firstFull : rows.findIndex((row) => row.extent > width / 2);
  const isData = rows[index]?.cells.every((cell) => /^[\d\s.,+-]*$/.test(cell));
  if (isData) return 0;
  return isGroupHeading(rows[index], rows[index + 1]) ? index + 1 : index;
}

/** Merged cells above the real header are saved as labels with blanks after them. */
function isGroupHeading(row: Row | undefined, next: Row | undefined): boolean {
  if (!row || !next) return false;
  const blanks = row.cells.slice(0, next.extent).filter((cell) => !cell.trim()).length;
  return blanks > 1 && next.cells.every((cell) => /^\s*\p{L}/u.test(cell));
}
