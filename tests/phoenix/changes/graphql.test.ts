import { expect, test } from "vitest";
import { z } from "zod";
import { describeMutation } from "@/changes/graphql/mutations";
import { loadTrace, phoenix, spanNodeId, uniqueName } from "@/tests/support/phoenix";
import { newProject, projectExists } from "@/tests/support/sample-changes";
import { checkContract, openDesk } from "./contract";

const DELETE = "mutation($id: ID!) { deleteProject(id: $id) { __typename } }";

test("a raw mutation is sent once at most, and says that it cannot be undone", () =>
  checkContract("graphql", async () => {
    const { id, name } = await newProject();
    return { payload: { query: DELETE, variables: { id } }, snapshot: () => projectExists(name) };
  }));

test("the card names the real field and its objects, whatever the alias, comments and defaults say", async () => {
  const { id, name } = await newProject();
  const { preview } = await openDesk();
  const query = `# harmless\nmutation Rename($id: ID! = "${id}") { patchProject: deleteProject(id: $id) { __typename } }`;
  const { change, blocks } = await preview("graphql", { query });
  expect(change).toMatchObject({
    title: `Delete project "${name}"`,
    irreversible: expect.stringContaining("for good"),
  });
  expect(blocks).toMatchObject([
    { fields: [{ label: "id", after: { text: `Project "${name}"`, path: `/projects/${encodeURIComponent(id)}` } }] },
    { text: expect.not.stringContaining("harmless") },
  ]);
});

test("a span named by its node id links to that span", async () => {
  const { rootId } = await loadTrace();
  const input = { spanId: await spanNodeId(rootId), name: "ok", annotatorKind: "LLM", source: "API", metadata: {} };
  const query =
    "mutation($input: CreateSpanAnnotationInput!) { createSpanAnnotations(input: [$input]) { __typename } }";
  const { blocks } = await (await openDesk()).preview("graphql", { query, variables: { input } });
  expect(blocks[0]).toMatchObject({
    fields: [{ label: "input.spanId", after: { text: 'Span "support_agent"', path: `/redirects/spans/${rootId}` } }],
  });
});

const create = 'createProject(input: {name: "never-made"}) { __typename }';
const deleteUsers = "deleteUsers(input: {userIds: []})";

test.for<[string, RegExp, object?]>([
  [`mutation { ${deleteUsers} }`, /never changes users/],
  [`mutation { createProject: ${deleteUsers} }`, /deleteUsers is refused/],
  [`mutation { ${create} ${deleteUsers} }`, /one mutation field/],
  [`mutation { ...F } fragment F on Mutation { ${deleteUsers} }`, /one mutation field/],
  [`mutation { ... { ${deleteUsers} } }`, /one mutation field/],
  [`mutation A { ${create} } mutation B { ${deleteUsers} }`, /exactly one operation/],
  ['mutation { createProject(input: {name: "x"}) @skip(if: true) { __typename } }', /no directive/],
  ["{ projectCount }", /phoenix-gql runs queries/],
  ["mutation { dropEverything }", /not a mutation that Perch knows/],
  ["mutation { createProject(", /Syntax Error/],
  ['mutation { createProject(input: {nmae: "x"}) { __typename } }', /Did you mean "name"/],
  [DELETE, /"\$id" of required type/],
  [DELETE, /declares no variable \$note/, { id: btoa("Project:1"), note: "harmless" }],
  [DELETE, /is not a node id/, { id: `*${btoa("Project:1")}` }],
  [DELETE, /may not exist/, { id: btoa("Project:99999999") }],
])("%s is refused with %s", async ([query, reason, variables]) => {
  await expect((await openDesk()).stage("graphql", { query, variables })).rejects.toThrow(reason);
});

test("every mutation of this Phoenix is either known or barred", async () => {
  const schema = z.object({ __type: z.object({ fields: z.array(z.object({ name: z.string() })) }) });
  const { __type } = await phoenix.graphql(schema, '{ __type(name: "Mutation") { fields { name } } }');
  const barred = /User|Viewer|ApiKey|OAuth|Secret|Provider|(create|update|delete)Model|Sandbox|Retention|Agent/;
  for (const { name } of __type.fields) {
    if (barred.test(name)) expect(() => describeMutation(name)).toThrow("Perch never changes");
    else expect(describeMutation(name).irreversible).toBeTruthy();
  }
});

test("a refusal, an unreadable result and a server error are each told as what they are", async () => {
  const { apply, watchWrites } = await openDesk();
  const taken = { query: `mutation { createProject(input: {name: "${(await newProject()).name}"}) { __typename } }` };
  expect(await apply("graphql", taken)).toMatchObject({
    state: "failed",
    note: expect.stringContaining("Phoenix refused it"),
  });

  const { id, name } = await newProject();
  const query = `mutation { deleteProject(id: "${id}") { node(id: "${id}") { ... on Project { name } } } }`;
  expect(await apply("graphql", { query })).toMatchObject({
    state: "applied",
    outcome: { text: expect.stringContaining("It ran, but") },
  });
  expect(await projectExists(name)).toBe(false);

  watchWrites(0, { status: 500 });
  const fresh = { query: `mutation { createProject(input: {name: "${uniqueName("project")}"}) { __typename } }` };
  expect(await apply("graphql", fresh)).toMatchObject({ state: "interrupted", resumable: false });
});
