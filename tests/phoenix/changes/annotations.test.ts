import { sortBy } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { findConfig, projectsWith } from "@/changes/annotations/configs";
import { mutate } from "@/phoenix/nodes";
import { isPerchs, isPersons } from "@/phoenix/own-annotations";
import {
  agentSpan,
  buildTrace,
  clientFor,
  failedRefund,
  loadSpans,
  loadTrace,
  phoenix,
  retrieverSpan,
  spanNodeId,
  uniqueName,
} from "@/tests/support/phoenix";
import { newProject } from "@/tests/support/sample-changes";
import { securedPhoenix } from "@/tests/support/secured-phoenix";
import { checkContract, openDesk } from "./contract";

const FIELDS = "{ name identifier annotatorKind label score explanation metadata }";

/** One trace in a session, with a span that retrieved two documents. */
async function seed() {
  const sessionId = uniqueName("session");
  const documents = ["a", "b"].map((id) => ({ id, content: id, score: 1 }));
  const trace = buildTrace(agentSpan("agent", { children: [retrieverSpan("refunds", documents)] }), { sessionId });
  const project = await loadSpans(uniqueName("project"), trace.spans);
  const spanId = trace.spans.map(({ context }) => context.span_id).find((id) => id !== trace.rootId) as string;
  const snapshot = async () => {
    const { span } = await phoenix.graphql(
      z.any(),
      `{ span: getSpanByOtelId(spanId: "${spanId}") { own: spanAnnotations ${FIELDS} documents: documentEvaluations ${FIELDS}
        trace { own: traceAnnotations ${FIELDS} session { own: sessionAnnotations ${FIELDS} } } } }`,
    );
    return [span.own, span.documents, span.trace.own, span.trace.session.own].map((all: Record<string, string>[]) =>
      sortBy(all, ["name", "identifier"]).map((one) => ({ ...one, identifier: one.identifier?.split(":")[0] })),
    );
  };
  const annotate = (identifier: string, annotator_kind: string, label: string) =>
    phoenix.rest(z.unknown(), "/v1/span_annotations?sync=true", {
      method: "POST",
      body: {
        data: [
          { span_id: spanId, name: "quality", identifier, annotator_kind, result: { label }, metadata: { by: 1 } },
        ],
      },
    });
  const note = (identifier: string, text: string) =>
    phoenix.rest(z.unknown(), "/v1/span_notes", {
      method: "POST",
      body: { data: { span_id: spanId, note: text, identifier } },
    });
  const rows = [{ span_id: spanId }, { trace_id: trace.traceId }, { session_id: sessionId }];
  return { ...trace, project, spanId, rows, snapshot, annotate, note };
}

describe("the contract holds for", () => {
  test("annotations on a span, a trace, a session and a document @long", async () => {
    const { rows, spanId, snapshot, annotate } = await seed();
    await annotate("", "HUMAN", "good");
    await annotate("perch", "CODE", "earlier");
    await checkContract("annotations", {
      payload: { name: "quality", label: "bad", rows: [...rows, { span_id: spanId, document: 1, score: 0 }] },
      snapshot,
      meddle: () => annotate("perch", "HUMAN", "corrected"),
    });
  });

  test("deleting a person's annotation", async () => {
    const { spanId, snapshot, annotate } = await seed();
    await annotate("", "HUMAN", "good");
    await checkContract("annotations-delete", {
      payload: { name: "quality", by: "anyone", rows: [spanId] },
      snapshot,
      meddle: () => annotate("", "HUMAN", "again"),
    });
  });

  test("notes on a span, a trace and a session @long", async () => {
    const { rows, snapshot, note } = await seed();
    await note("", "A person's");
    await checkContract("notes", { payload: { note: "Seen", rows }, snapshot });
  });

  test("a coding note", async () => {
    const { spanId, snapshot, note } = await seed();
    await checkContract("span-note", {
      payload: { rows: [{ span_id: spanId, note: "Too few documents" }] },
      snapshot,
      meddle: () => note("perch", "Theirs"),
    });
  });

  test.each([{ labels: { yes: 1, no: 0 }, better: "higher" }, { min: 0, max: 5 }, { type: "freeform" }])(
    "the config %j",
    async (form) => {
      const [name, project, other] = [uniqueName("config"), await newProject(), await newProject()];
      await checkContract("annotation-config", {
        payload: { name, project: project.name, ...form },
        snapshot: async () => {
          const found = await findConfig(phoenix, name);
          return found && [found.config, await projectsWith(phoenix, found.id)];
        },
        meddle: async () =>
          mutate(phoenix, "addAnnotationConfigToProject", "[AddAnnotationConfigToProjectInput!]", [
            { projectId: other.id, annotationConfigId: (await findConfig(phoenix, name))?.id },
          ]),
      });
    },
  );

  test("an existing config, added to a project", async () => {
    const [name, project] = [uniqueName("config"), await newProject()];
    await (await openDesk()).apply("annotation-config", { name, labels: ["a", "b"] });
    const { id } = (await findConfig(phoenix, name)) ?? expect.fail();
    await checkContract("annotation-config", {
      payload: { name, project: project.id },
      snapshot: () => projectsWith(phoenix, id),
    });
  });

  test("an addition to a project's notes", async () => {
    let text = "Ours is a shop.";
    const notes = {
      read: async () => text,
      save: async (_id: string, saved: string) => {
        text = saved;
      },
    };
    const payload = { project: (await newProject()).name, add: "Refunds need a manager." };
    await checkContract(
      "project-notes",
      { payload, snapshot: notes.read, meddle: () => notes.save("", text.replace("a manager", "nobody")) },
      { context: { notes } },
    );
  });
});

test("an annotation by node id and one by hex id both link to their span, selected in its trace", async () => {
  const { spanId, traceId, project } = await seed();
  const { preview } = await openDesk();
  const nodeId = (await spanNodeId(spanId)) as string;
  for (const id of [nodeId, spanId, spanId.toUpperCase()]) {
    const { blocks } = await preview("annotations", { name: "quality", label: "bad", rows: [id] });
    const path = `${project.path}/traces/${traceId}?selectedSpanNodeId=${encodeURIComponent(nodeId)}`;
    expect(blocks.at(-1)).toMatchObject({ rows: [[{ text: `span ${spanId}`, path }, "bad"]] });
  }
});

test("Perch's annotations and notes stand beside a person's, and replace only its own", async () => {
  const { spanId, snapshot, annotate, note } = await seed();
  const { apply, preview } = await openDesk();
  await Promise.all([annotate("", "HUMAN", "good"), note("mine", "A person's")]);
  for (const text of ["first", "second"]) {
    await apply("annotations", {
      name: "quality",
      rows: [{ "Span ID": spanId, name: "retrieve", Label: text, Score: "0,5" }],
    });
    await apply("span-note", { rows: [{ span_id: spanId, note: text }] });
  }
  const [stored] = (await snapshot()) as Parameters<typeof isPersons>[0][][];
  expect(stored?.filter(isPersons)).toMatchObject([{ explanation: "A person's" }, { label: "good" }]);
  expect(stored?.filter(isPerchs)).toMatchObject([
    { explanation: "second" },
    { label: "second", score: 0.5, annotatorKind: "LLM" },
  ]);

  await apply("annotations-delete", { name: "quality", rows: [spanId] });
  await expect(preview("annotations-delete", { name: "quality", rows: [spanId] })).rejects.toThrow('"by": "anyone"');
  await annotate("perch", "HUMAN", "corrected");
  await expect(preview("annotations", { name: "quality", label: "bad", rows: [spanId] })).rejects.toThrow(
    "a person has taken over",
  );
});

test("a partly failed change names its rows, and Undo takes back the others", async () => {
  const traces = Array.from({ length: 60 }, () => buildTrace(agentSpan("agent", {})));
  const project = await loadSpans(
    uniqueName("project"),
    traces.flatMap(({ spans }) => spans),
  );
  const { apply, proxy, desk } = await openDesk();
  const stored = async () =>
    (await phoenix.rest(z.any(), `/v1/projects/${project.id}/trace_annotations?identifier=perch&limit=100`)).data;
  proxy.intercept = async ({ path }) => {
    if (!path.includes("trace_annotations")) return undefined;
    proxy.intercept = () => undefined;
    for (const index of [1, 57]) await phoenix.send(`/v1/traces/${traces[index]?.traceId}`, { method: "DELETE" });
  };
  const change = await apply("annotations", { name: "quality", score: 1, rows: traces.map(({ traceId }) => traceId) });
  expect(change.outcome?.failures).toEqual(
    [2, 58].map((row) => ({ row, reason: "What it annotates has been deleted." })),
  );
  expect(await stored()).toHaveLength(58);
  await desk.undoChange(change.id);
  expect(await stored()).toEqual([]);

  proxy.intercept = ({ path }) =>
    path.includes("trace_annotations") ? { status: 507, body: "Storage is full" } : undefined;
  const refused = await apply("annotations", { name: "quality", score: 1, rows: [traces[0]?.traceId] });
  expect(refused).toMatchObject({ state: "failed", note: expect.stringContaining("Storage is full") });
});

test("a mistake is refused before there is a card", async () => {
  const { spanId, traceId } = await seed();
  const { preview } = await openDesk();
  const mistakes: [object, RegExp][] = [
    [{ label: "a", rows: [spanId, "00000000000000ff"] }, /Row 2: .* no span/],
    [{ rows: [{ span_id: spanId, lable: "a" }] }, /no label, score or explanation/],
    [{ rows: ["a", "b"].map((label) => ({ span_id: spanId, label })) }, /Row 2: row 1 gives/],
    [{ label: "a", rows: [{ span_id: spanId, document: 2 }] }, /no document 2/],
    [{ label: "a", on: "span", rows: [traceId] }, /is a trace/],
    [{ rows: [{ span_id: spanId, score: "1,234" }] }, /expected number/],
    [{ name: undefined, label: "a", rows: [{ span_id: spanId, name: "retrieve" }] }, /Give the annotation's "name"/],
    [{ label: "a", kind: "HUMAN", rows: [spanId] }, /never HUMAN/],
  ];
  for (const [payload, message] of mistakes)
    await expect(preview("annotations", { name: "quality", ...payload })).rejects.toThrow(message);
});

test("deleting another user's annotation says that it cannot be undone", { timeout: 300_000 }, async () => {
  const secured = await securedPhoenix();
  const { rootId } = await loadTrace(failedRefund, secured.seeder);
  const member = clientFor(secured.url, await secured.createApiKey("member"));
  const data = [{ span_id: rootId, name: "quality", annotator_kind: "HUMAN", result: { label: "good" } }];
  await member.rest(z.unknown(), "/v1/span_annotations?sync=true", { method: "POST", body: { data } });
  const deleteAs = async (client: typeof phoenix) => {
    const { stage } = await openDesk({ context: { phoenix: client } });
    return stage("annotations-delete", { name: "quality", by: "anyone", rows: [rootId] });
  };
  expect((await deleteAs(secured.seeder.client)).irreversible).toContain("other users'");
  expect((await deleteAs(member)).irreversible).toBeUndefined();
});
