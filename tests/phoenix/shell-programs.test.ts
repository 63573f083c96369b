import { expect, test } from "vitest";
import { runShell } from "./run-shell";

test.each([
  [`echo '" a " ""' | jq -r .`, " a \n\n"],
  [`jq -nj '"a", "b"'`, "ab"],
  [`printf 'a\\nb\\n' | jq -Rsc 'split("\\n")'`, '["a","b",""]\n'],
  ["echo 1 > a; mkdir d; echo 2 > d/b; cd d; jq -c '[., input_filename]' ../a b", '[1,"../a"]\n[2,"b"]\n'],
  [
    "echo 1 2 > a; jq -nc --slurpfile s a --rawfile r a --arg t -é --argjson j 3 '[$s, $r, $t, $j]'",
    '[[1,2],"1 2\\n","-é",3]\n',
  ],
  ["echo '.+1' > f.jq; echo 1 | jq -f f.jq; echo 5 > a; jq -rf f.jq a", "2\n6\n"],
  ["seq 3 | jq -n '[inputs] | add'", "6\n"],
  ["jq -nc '$ARGS.positional' --args a b", '["a","b"]\n'],
  ["X=é jq -nr '$ENV.X'", "é\n"],
  ["jq -sc . <(echo 1) <(echo 2)", "[1,2]\n"],
  ["echo false | jq -e .; echo $?; jq -n '1 +' 2> /dev/null; echo $?", "false\n1\n3\n"],
  ["echo 12345678901234567890 | jq .", "12345678901234567890\n"],
  [`printf 'é\\nü\\n' | while read -r x; do jq -nr --arg x "$x" '$x'; done`, "é\nü\n"],
])("%s", async (script, stdout) => {
  expect(await runShell(script)).toMatchObject({ stdout, stderr: "" });
});

test("jq names a missing file, and says what to do when memory runs out", async () => {
  expect((await runShell("jq . nope")).stderr).toBe("jq: nope: No such file or directory\n");
  const result = await runShell(`jq -n 'def f: [f]; f'; jq -n 1`);
  expect(result).toMatchObject({ stdout: "1\n", stderr: expect.stringContaining("Look for endless recursion") });
});

const TABLE = `sqlite3 t.db "create table t(a, b); insert into t values (1.0, 'é;\\"x'), (9007199254740993, null)"`;

test.each([
  ["sqlite3 t.db 'select * from t'", '1.0|é;"x\n9007199254740993|\n'],
  ["sqlite3 -json t.db 'select * from t'", '[{"a":1.0,"b":"é;\\"x"},\n{"a":9007199254740993,"b":null}]\n'],
  ["sqlite3 t.db -csv -header 'select * from t limit 1'", 'a,b\n1.0,"é;""x"\n'],
  [
    "sqlite3 t.db <<< $'.mode markdown\\n-- note\\nselect 1 as n\\n; select 22 as m;\\n.quit\\nselect 3'",
    "| n |\n| - |\n| 1 |\n| m  |\n| -- |\n| 22 |\n",
  ],
  ["sqlite3 t.db .tables .schema", "t\nCREATE TABLE t(a, b);\n"],
  ["sqlite3 t.db '.once o' 'select 1' 'select 2'; cat o", "2\n1\n"],
  [
    "sqlite3 t.db 'delete from t; select nope; drop table t' 2>&1; sqlite3 t.db 'select count(*) from t'",
    "sqlite3: no such column: nope\n0\n",
  ],
  ["sqlite3 t.db 'begin; delete from t'; sqlite3 t.db 'select count(*) from t'", "2\n"],
  [`echo '[1, 2]' > j; sqlite3 :memory: "select sum(value) from json_each(readfile('j'))"`, "3\n"],
  [
    `printf 'id;ms\\r\\n007;9\\r\\n008;10\\r\\n009;\\r\\n' > c; sqlite3 t.db '.import --csv c c' 'select id, max(ms), avg(ms) from c'`,
    "008|10|9.5\n",
  ],
  [
    `echo '{"span_id": "12345678901234e5", "o": {"k": 1}}' | sqlite3 :memory: '.import - s' "select span_id, o ->> 'k' from s"`,
    "12345678901234e5|1\n",
  ],
  [`printf 'Имя,Éte\\nx,5\\n' | sqlite3 :memory: '.import - s' 'select Имя, Éte from s'`, "x|5\n"],
  [`printf 'b,a\\nx,5\\n' | sqlite3 t.db '.import --skip 1 /dev/stdin t' 'select * from t where a = 5'`, "5|x\n"],
])("%s", async (script, stdout) => {
  expect(await runShell(`${TABLE}; ${script}`)).toMatchObject({ stdout, stderr: "" });
});

test("a database lasts in the workspace, and reading it is no edit", async () => {
  const files = (await runShell(TABLE)).edits as Map<string, Uint8Array>;
  expect(await runShell("sqlite3 t.db 'select count(*) from t'", { files })).toMatchObject({
    stdout: "2\n",
    edits: new Map(),
  });
});

test.each([
  ["sqlite3 'select 1'", "sqlite3 :memory: 'SQL'"],
  ["echo a,b > c.csv; sqlite3 c.csv 'select 1'", ".import c.csv t"],
  ["sqlite3 :memory: .shell", "The dot commands are"],
  ["sqlite3 /phoenix/x.db 'create table t(a)'", "Read-only file system"],
  [`sqlite3 :memory: "attach 'b.db' as b"`, "only one database file"],
])("explains `%s`", async (script, message) => {
  const { stderr, exitCode } = await runShell(script);
  expect(stderr).toContain(message);
  expect(exitCode).not.toBe(0);
});
