import { expect, test } from "vitest";
import { changeKinds } from "@/changes/index";
import { PerchError } from "@/lib/problem";
import { runStaging } from "@/shell/run-staging";
import { WORKSPACE_DIRECTORY } from "@/shell/types";
import { openTestShell, runShell } from "@/tests/phoenix/run-shell";

async function propose(script: string, file = "") {
  const payloads: unknown[] = [];
  const output = await runShell(script, {
    files: new Map([[`${WORKSPACE_DIRECTORY}/file`, new TextEncoder().encode(file)]]),
    stageChange: async (_kind, payload) => `change ${payloads.push(payload)}`,
  });
  return { ...output, payloads };
}

const examples = [{ q: "Zürich — 東京", a: "yes" }];
const ids = ["a".repeat(32), "1234567890123456", btoa("Span:1")];
const typed = [{ input: { n: 1 }, output: null }];

test.for<[string, string, string, unknown[]]>([
  ["a CSV file", `propose dataset '{"name":"d"}' --file file`, "q,a\nZürich — 東京,yes\n", examples],
  [
    "a CSV as Excel saves it",
    `propose dataset '{"name":"d"}' < file`,
    "\ufeffq;a\r\nZürich — 東京;yes\r\n;\r\n",
    examples,
  ],
  ["JSON Lines", `cat file | propose dataset '{"name":"d"}'`, `${JSON.stringify(typed[0])}\n`, typed],
  ["a JSON array", `echo '{"name":"d"}' | propose dataset --file file`, JSON.stringify(typed, null, 2), typed],
  ["bare ids", `propose dataset '{"name":"d"}' < file`, `${ids.join("\r\n")}\n`, ids],
  ["quoted ids", `jq '.[]' file | propose dataset '{"name":"d"}'`, JSON.stringify(ids), ids],
  ["the payload on stdin", "propose dataset < file", JSON.stringify({ name: "d", examples: typed }), typed],
  ["the payload's file", "propose dataset --file file", JSON.stringify({ name: "d", examples: typed }), typed],
])("rows come from %s", async ([, script, file, rows]) => {
  expect(await propose(script, file)).toMatchObject({
    stdout: "Staged: change 1\n",
    payloads: [{ name: "d", examples: rows }],
  });
});

test("one object on stdin is a row or the payload, as its fields say", async () => {
  const row = { span_id: "a".repeat(16), name: "quality", score: 1 };
  const { payloads } = await propose(
    `propose annotations < file; echo '{"name":"d"}' | propose dataset`,
    JSON.stringify(row),
  );
  expect(payloads).toEqual([{ rows: [row] }, { name: "d" }]);
});

test.for<[string, RegExp]>([
  ["propose", /Choose one of: .*graphql/],
  ["propose dataste '{}'", /there is no "dataste"/],
  ["propose graphql", /give the payload/],
  ["propose graphql '{query}'", /the payload is not JSON/],
  [`propose dataset '{"name":"d","examples":[{}]}' --file file`, /not in both/],
  [`propose dataset '{"name":"d"}' --file missing.csv`, /No such file/],
  [`printf '{"a":1}\\n{"a":' | propose dataset '{"name":"d"}'`, /Line 2 is not valid JSON/],
  [`jq -nc 'range(100001) | {a: .}' | propose dataset '{"name":"d"}'`, /100001 rows are over the limit/],
])("%s is refused", async ([script, reason]) => {
  const { stderr, exitCode, payloads } = await propose(script);
  expect(stderr).toMatch(reason);
  expect([exitCode > 0, payloads]).toEqual([true, []]);
});

test("help lists every kind, and gives one kind's fields", async () => {
  const { stdout } = await propose("propose --help; propose graphql --help");
  for (const load of changeKinds.values()) expect(stdout).toContain((await load()).summary);
  expect(stdout).toContain((await changeKinds.get("graphql")!()).help);
});

test("a loop cannot bury the user in cards", async () => {
  const shell = openTestShell();
  const script = "for i in $(seq 51); do propose graphql '{}'; done";
  const stager = { stage: async () => ({ id: "", title: "" }), withdraw: async () => {} };
  const { stderr } = await runShell(script, {
    shell: { ...shell, run: (request) => runStaging(shell, request, stager) },
  });
  expect(stderr).toBe("propose graphql: a script stages at most 50 changes. Pipe many rows into one change.\n");
});

test("a change that needs an earlier one of its script is told to wait for it", async () => {
  const shell = openTestShell();
  const stage = async (kind: string) =>
    kind === "dataset" ? { id: "", title: "" } : Promise.reject(new PerchError("not-found", "There is no dataset."));
  const { stderr } = await runShell("propose split '{}'; propose dataset '{}' < /dev/null; propose split '{}'", {
    shell: { ...shell, run: (request) => runStaging(shell, request, { stage, withdraw: async () => {} }) },
  });
  expect(stderr).toMatch(
    /^propose split: There is no dataset\.\n.*no dataset\. What this script has staged is not written/,
  );
});
