import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePageReport } from "@/extension/sites/page-report";
import { readContext } from "@/page/bridge/read-context";
import { pageContextSchema } from "@/page/context";
import { contextFromUrl, pathInPhoenix } from "@/page/routes";
import { suggestQuestions } from "@/page/suggestions";

const BASE = "https://ml.example.com/tools/phoenix";
const at = (path: string, now?: Date) => contextFromUrl(BASE, BASE + path, now);
const seeded = { seed: 1 };

const PAGES = [
  ["", "other", ""],
  ["/projects/", "projects", ""],
  ["/projects/P/spans", "spans", "project:P"],
  ["/projects/P/traces/compare", "compare-traces", "project:P"],
  ["/projects/P/spans/abc?selectedSpanNodeId=S%3D", "trace", "project:P trace:abc span:S="],
  [
    "/projects/P/sessions/X?selectedTraceId=abc&selectedSpanNodeId=S",
    "session",
    "project:P session:X trace:abc span:S",
  ],
  ["/projects/P/sessions?selectedSpanNodeId=left-over", "sessions", "project:P"],
  ["/projects/P/metrics", "project-metrics", "project:P"],
  ["/datasets/D/examples/E", "example", "dataset:D example:E"],
  ["/datasets/D/experiments/E", "experiment", "dataset:D experiment:E"],
  ["/datasets/D/evaluators/E", "evaluator", "dataset:D evaluator:E"],
  [
    "/datasets/D/compare?experimentId=B&experimentId=A&experimentId=B",
    "compare-experiments",
    "dataset:D experiment:B experiment:A",
  ],
  ["/prompts/P/versions/V", "prompt", "prompt:P prompt-version:V"],
  ["/playground/spans/S", "playground", "span:S"],
  ["/playground?promptId=P&datasetId=D&exampleId=", "playground", "dataset:D prompt:P"],
  ["/redirects/traces/abc", "trace", "trace:abc"],
  ["/settings/api-keys", "settings", ""],
];

describe("the context of an address", () => {
  test.each(PAGES)("%s", (path, view, objects) => {
    const context = at(path);
    expect([context.view, context.objects.map(({ type, id }) => `${type}:${id}`).join(" ")]).toEqual([view, objects]);
  });

  test("the spans tab shows root spans unless its address says otherwise", () => {
    expect(at("/projects/P/spans").filter).toEqual({ on: "spans", condition: "parent_id is None" });
    expect(at("/projects/P/spans?spanFilterCondition=").filter).toBeUndefined();
    expect(at("/projects/P/traces?spanFilterCondition=a&traceFilterCondition=b").filter).toEqual({
      on: "traces",
      condition: "b",
    });
  });

  test("a live range starts on the minute up to an hour, and beyond that on the hour", () => {
    const rangeOf = (query: string) => at(`/projects/P/spans?${query}`, new Date(2026, 5, 9, 21, 39, 30)).timeRange;
    expect(rangeOf("timeRangeKey=1h")).toEqual({ key: "1h", start: new Date(2026, 5, 9, 20, 39).toISOString() });
    expect(rangeOf("timeRangeKey=3h")).toEqual({ key: "3h", start: new Date(2026, 5, 9, 18).toISOString() });
    expect(rangeOf("timeRangeStart=2026-01-01T01:00%2B01:00")).toEqual({ start: "2026-01-01T00:00:00.000Z" });
    for (const broken of ["timeRangeKey=0d", `timeRangeKey=${"9".repeat(30)}d`, "timeRangeStart=soon"]) {
      expect(rangeOf(broken)).toBeUndefined();
    }
  });

  test.each([`${BASE}-staging/projects`, "https://ml.example.com:8443/tools/phoenix", "projects"])(
    "refuses %s",
    (url) => {
      expect(() => contextFromUrl(BASE, url)).toThrow(`not a page of the Phoenix at ${BASE}`);
    },
  );

  const word = fc.constantFrom(
    ..."projects datasets spans traces compare redirects playground constructor %".split(" "),
  );
  const segment = fc.oneof(
    word,
    fc.stringMatching(/^[\w=%+-]{0,8}$/).filter((text) => !/%2e/i.test(text)),
  );
  const path = fc.tuple(fc.array(segment, { maxLength: 5 }), fc.webQueryParameters());
  const anyPath = path.map(([segments, query]) => `/${segments.join("/")}?${query}`);

  test("any address gives a valid context, the same under any root path, with three or four questions", async () => {
    const property = fc.property(anyPath, (path) => {
      const context = pageContextSchema.parse(at(path));
      expect(contextFromUrl("http://localhost:6006", `http://localhost:6006${path}`)).toEqual({
        ...context,
        baseUrl: "http://localhost:6006",
      });
      expect(pathInPhoenix(BASE, BASE + path)).toMatch(/^\/(?!\/)/);
      expect([3, 4]).toContain(new Set(suggestQuestions(context)).size);
    });
    await fc.assert(property, { ...seeded, numRuns: 300 });
  });

  test("an id survives its encoding", async () => {
    const property = fc.property(fc.base64String({ minLength: 4 }), (id) => {
      expect(at(`/datasets/${encodeURIComponent(id)}`).objects).toEqual([{ type: "dataset", id }]);
    });
    await fc.assert(property, seeded);
  });
});

test("on a trace the first question is why it failed, whatever is selected", () => {
  const questions = suggestQuestions({ ...at("/projects/P/traces/abc"), selectedText: "Card expired" });
  expect(questions.slice(0, 2)).toEqual(["Why did this fail?", "Explain the selected text"]);
});

test("a hook that is missing or has another shape loses its own field only", () => {
  const store = (state: object) => ({ getState: () => state, subscribe: () => () => {} });
  const contexts = [
    { environment: {} },
    store({ instances: "changed", allInstanceMessages: {} }),
    store({ evaluator: { kind: "CODE", globalName: "exact" }, outputConfigs: [] }),
  ];
  const path = "/playground?datasetId=D";
  expect(readContext(BASE, BASE + path, { contexts, tables: [] })).toEqual({
    ...at(path),
    evaluatorForm: { kind: "code", name: "exact" },
  });
});

describe("a page's report", () => {
  const parse = (change: object) =>
    parsePageReport({ theme: "dark", context: { ...at("/prompts/P"), ...change } }, "https://ml.example.com");

  test("loses a malformed field and keeps the rest", () => {
    expect(parse({ playground: 5 })?.context).toEqual(at("/prompts/P"));
  });

  test.each([
    "https://other.example.com",
    "https://ml.example.com:8443",
    "https://user@ml.example.com",
    "https://ml.example.com/a/../b",
    "https://ml.example.com/?",
    "nonsense",
  ])("cannot pass for the Phoenix at %s", (baseUrl) => expect(parse({ baseUrl })).toBeUndefined());
});
