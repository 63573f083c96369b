import * as fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { PerchError } from "@/lib/problem";
import { interpretColumns } from "@/lib/table/column";
import { readTableFile } from "@/lib/table-file";

const read = (text: string) => readTableFile("t.csv", new TextEncoder().encode(text));
const firstColumn = (text: string) => interpretColumns(read(text), read(text).columns)[0]!;
const columnOf = (cells: string[]) => firstColumn(Papa.unparse([["a"], ...cells.map((cell) => [cell])]));
const seeded = { seed: 7, numRuns: 300 };

describe("reading a table", () => {
  test.each(
    Object.entries({
      "a BOM and CRLF": "\uFEFFcity,note,n\r\nZürich,ok,1\r\nOslo,,2\r\n",
      "mixed line endings": "city,note,n\rZürich,ok,1\r\nOslo,,2\n",
      semicolons: "city;note;n\nZürich;ok;1\nOslo;;2",
      tabs: "city\tnote\tn\nZürich\tok\t1\nOslo\t\t2",
      "a sep= line": "sep=:\ncity:note:n\nZürich:ok:1\nOslo::2",
      "empty rows": "\n\ncity,note,n\n\nZürich,ok,1\n,,\nOslo,,2\n \n",
      "a title": "Cities, January\n\ncity;note;n\nZürich;ok;1\nOslo;;2",
      "a padded title": "Cities,,\ncity,note,n\nZürich,ok,1\nOslo,,2",
      "merged headings": ",Details,\ncity,note,n\nZürich,ok,1\nOslo,,2",
      "padded headers": " city ,note ,n\nZürich,ok,1\nOslo,,2",
      "spaces after separators": "city, note, n\nZürich, ok, 1\nOslo, , 2",
      "empty columns around it": ",city,note,n,\n,Zürich,ok,1,\n,Oslo,,2,",
      "a code fence": "```csv\ncity,note,n\nZürich,ok,1\nOslo,,2\n```\n",
      JSON: '[\n{"city":"Zürich","note":"ok","n":1},\n{"city":"Oslo","note":null,"n":2}]',
      "wrapped JSON": '{"total":2,"data":[{"city":"Zürich","note":"ok","n":1},{"n":2,"city":"Oslo"}]}',
      "JSON Lines": '{"city":"Zürich","note":"ok","n":1}\r\n\r\n{"city":"Oslo","n":2}\r\n',
    }),
  )("gives the same rows with %s", (_, text) => {
    expect(read(text)).toMatchObject({
      columns: ["city", "note", "n"],
      rows: [
        ["Zürich", "ok", "1"],
        ["Oslo", "", "2"],
      ],
    });
  });

  test("names blank and repeated headers apart", () => {
    expect(read(",a,a,a 2\n1,2,3,4").columns).toEqual(["column 1", "a", "a 3", "a 2"]);
  });

  test("keeps a single column of prose whole", () => {
    expect(read("question\nWhy; and how?\nWhen?").rows).toEqual([["Why; and how?"], ["When?"]]);
  });

  test("keeps the text of cells, long integers and nested values", () => {
    expect(read("id,n\n007, 1.50").rows).toEqual([["007", " 1.50"]]);
    expect(read('{"id":1799020800000000001,"o":{"a":[1]}}').rows).toEqual([["1799020800000000001", '{"a":[1]}']]);
  });

  test.each([
    ['a,b\n"x\ny",1\n\n1,2,3\n4,5', "Line 5 has 3 cells, but the header on line 1 has 2"],
    ["a,b,c\n1,2,3\n4,5", "Line 3 has 2 cells"],
    ["score\n0,5\n0,7", "Line 2 has 2 cells"],
    ['a,b\n1,2\n"3,4\n5,6', "quote on line 3"],
    ['{"a":1}\n\n{"a":}', "Line 3 is not valid JSON"],
    ["[1,2]", "Item 1 is not an object"],
    ['{"a":[{"x":1}],"b":[{"x":1}]}', "several lists of rows (a, b)"],
    ["a,b\n", "no rows"],
    ["", "no rows"],
    [`${"a,".repeat(1000)}a\n${"1,".repeat(1000)}1`, "over 1000 columns"],
  ])("says what is wrong with bad file %#", (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  test("refuses text that is not UTF-8", () => {
    expect(() => readTableFile("t.csv", Buffer.from("city\nZürich", "latin1"))).toThrow("not UTF-8");
  });

  test("gives back any table, whatever its separator, line ending and title", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab1 é東,;|\t"\n') });
    const rows = fc
      .integer({ min: 2, max: 5 })
      .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1 }))
      .map((rows) => rows.map(([first, ...rest]) => [`x${first}`, ...rest]));
    const style = fc.record({ delimiter: fc.constantFrom(",", ";", "\t"), newline: fc.constantFrom("\n", "\r\n") });
    await fc.assert(
      fc.property(rows, style, fc.constantFrom("", "Report\n", "Report\n\n"), (rows, style, title) => {
        const columns = rows[0]!.map((_, index) => `c${index}`);
        expect(read(title + Papa.unparse([columns, ...rows], style))).toMatchObject({ columns, rows });
      }),
      seeded,
    );
  });

  test("reads any text as a rectangle, or refuses it in its own words", async () => {
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'a1,;\t"\n\r {}[]:'), size: "medium" }), (text) => {
        let table: ReturnType<typeof read>;
        try {
          table = read(text);
        } catch (error) {
          return (error as Error).cause instanceof PerchError;
        }
        return table.rows.every((row) => row.length === new Set(table.columns).size);
      }),
      seeded,
    );
  });
});

describe("interpreting a column", () => {
  test.each([
    [
      ["1.234", "N/A", "-2e3"],
      [1.234, null, -2000],
    ],
    [
      ["1,234", "1,234.5"],
      [1234, 1234.5],
    ],
    [
      ["1.234", "0,5"],
      [1234, 0.5],
    ],
    [
      ["$1,200.50", "($3.00)", "-$4"],
      [1200.5, -3, -4],
    ],
    [
      ["45%", "−2.5 %"],
      [45, -2.5],
    ],
    [
      ["1 234", "1'000", "１２"],
      [1234, 1000, 12],
    ],
  ])("reads %j as numbers", (cells, values) => {
    expect(columnOf(cells)).toMatchObject({ type: "number", values, cells });
  });

  test.each([
    "2027-01-15 13:30",
    "2027-01-15T14:30:00+01:00",
    "15.01.2027 13:30",
    "1/15/27 1:30 PM",
    "15/1/2027 13:30",
    "Jan 15, 2027 13:30",
    "15-Jan-27 13:30",
  ])("reads %s as a date", (cell) =>
    expect(columnOf([cell])).toMatchObject({ type: "date", values: [Date.UTC(2027, 0, 15, 13, 30)] }),
  );

  test.each([
    ['a\n"1,234"', '"1,234" on line 2 could be thousands or a decimal'],
    ["a;b\n1.234;x", '"1.234" on line 2 could be thousands or a decimal'],
    ["a\n01/02/2027", '"01/02/2027" on line 2 could have the day or the month first'],
    ["a\n2027-02-01\n2027-02-30", '"2027-02-30" on line 3 is not a date'],
    ["a\n0.5\n50%", '"50%" on line 3 is not a number like those above it'],
  ])("does not guess at %j", (text, reason) => {
    expect(firstColumn(text)).toMatchObject({ type: "text", reason: expect.stringContaining(reason) });
  });

  test("settles a decimal mark by the other columns", () => {
    expect(firstColumn("a;b\n1.234;0,5")).toMatchObject({ values: [1234] });
  });

  test("reads back any number as JSON or a locale writes it", async () => {
    const numbers = fc.array(
      fc.integer().map((cents) => cents / 100),
      { minLength: 1 },
    );
    await fc.assert(
      fc.property(numbers, fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN"), (values, locale) => {
        const cells = values.map((value) => value.toLocaleString(locale, { minimumFractionDigits: 2 }));
        expect(columnOf(cells)).toMatchObject({ values });
        expect(firstColumn(JSON.stringify(values.map((a) => ({ a }))))).toMatchObject({ values });
      }),
      seeded,
    );
  });
});
