import { range } from "es-toolkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSpan, loadTrace, phoenixUrl, toolSpan } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";
import { runShell } from "./run-shell";

const TEXT = "Zürich — 東京";
const { project, traceId } = await loadTrace(agentSpan(TEXT, { children: range(4).map((n) => toolSpan(`tool${n}`)) }));
const inProject = (selection: string) => `{ p: getProjectByName(name: "${project.name}") { ${selection} } }`;

async function throughProxy() {
  const proxy = await startProxy(phoenixUrl, ["/tools/ml"]);
  onTestFinished(proxy.close);
  return { proxy, phoenix: { baseUrl: `${proxy.url}/tools/ml`, fetch } };
}

test("a query's text is exact in Phoenix, and after jq and a file", async () => {
  const { proxy, phoenix } = await throughProxy();
  const query = inProject(`spans(first: 9, filterCondition: "name == \\"${TEXT}\\"") { edges { node { name } } }`);
  const result = await runShell(`echo '${query}' | phoenix-gql | jq -r '.p.spans.edges[].node.name' > f; cat f`, {
    phoenix,
  });
  expect(result).toMatchObject({ stdout: `${TEXT}\n`, stderr: "" });
  expect(JSON.parse(proxy.requests[0]!.body).query).toContain(TEXT);
});

test.each(["phoenix-gql '{__typename}'", "spans", "traces", "phoenix-sql 'select 1'"])(
  "`%s` fails on a proxy's HTML page, and when Phoenix is down",
  async (script) => {
    const { proxy, phoenix } = await throughProxy();
    proxy.intercept = () => "html";
    const html = await runShell(`${script} | jq .`, { phoenix });
    expect(html).toMatchObject({ stdout: "", exitCode: 1, stderr: expect.stringContaining(phoenix.baseUrl) });
    expect(html.stderr).toContain(script.startsWith("phoenix-sql") ? "a proxy is in the way" : "text/html, not JSON");
    proxy.intercept = () => "down";
    expect((await runShell(script, { phoenix })).stderr).toContain("Check that it is running");
    proxy.intercept = () => ({ status: 401 });
    expect((await runShell(script, { phoenix })).stderr).toContain("not signed in");
  },
);

test("sends no mutation or subscription, however it is dressed", async () => {
  const { proxy, phoenix } = await throughProxy();
  for (const document of ["# query\nmutation { a }", "query A { a } mutation B { b }", "subscription { a }"]) {
    expect(await runShell(`phoenix-gql '${document}'`, { phoenix })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("only reads"),
    });
  }
  expect(proxy.requests).toEqual([]);
  expect((await runShell("phoenix-gql '{ mutation: __typename }'")).stdout).toBe('{"mutation":"Query"}\n');
});

test("takes a query from a file, with variables", async () => {
  const script = `echo 'query($n: String!) { getProjectByName(name: $n) { traceCount } }' > q.graphql
    phoenix-gql q.graphql --vars '{"n": "${project.name}"}'; phoenix-gql missing.graphql; phoenix-gql q.graphql --vars '[]'`;
  const { stdout, stderr } = await runShell(script);
  expect(stdout).toBe('{"getProjectByName":{"traceCount":1}}\n');
  expect(stderr).toMatch(/missing.graphql: No such file.*--vars must be a JSON object/s);
});

test.each([
  inProject("spans(first: 2) { edges { node { name } } }"),
  `query($c: String) ${inProject("spans(first: 2, after: $c) { edges { node { name } } }")}`,
  `${inProject("...F")} fragment F on Project { spans(first: 2) { edges { node { name } } } }`,
])("pages through %s", async (query) => {
  const { stdout } = await runShell(
    `phoenix-gql --paginate '${query}' | jq -c '.p.spans | [keys, (.edges | unique | length)]'`,
  );
  expect(stdout).toBe('[["edges"],5]\n');
});

test("SQL prints JSON Lines, and refuses to write or to cut a result", async () => {
  const sql = `select count(*) as n from spans s join traces t on t.id = s.trace_rowid where t.trace_id = '${traceId}'`;
  expect((await runShell(`phoenix-sql <<< "${sql}"`)).stdout).toBe('{"n":5}\n');
  expect(
    (
      await runShell(
        "phoenix-sql --tables | grep -c span_annotations:; phoenix-sql --schema traces | grep -c project_rowid",
      )
    ).stdout,
  ).toMatch(/^1\n[1-9]\n$/);
  expect((await runShell("phoenix-sql 'delete from spans where 1 = 0'")).exitCode).toBe(1);
  const copies = range(6)
    .map((n) => `five s${n}`)
    .join(" cross join ");
  const many = await runShell(`phoenix-sql "with five as (select id from spans limit 5) select s0.id from ${copies}"`);
  expect(many).toMatchObject({ stdout: "", exitCode: 1, stderr: expect.stringContaining("5000 rows") });
});
