import { PerchError } from "@/lib/problem";
import type { PageContext, PageObject } from "./context";
import { timeRangeFromUrl } from "./time-range";

type ObjectType = PageObject["type"];

/** The first match wins. A `:type` segment is the id of an object of that type, and `*` is any one segment. */
const ROUTES: [pattern: string, view: string][] = [
  ["projects", "projects"],
  ["projects/:project", "project"],
  ["projects/:project/spans", "spans"],
  ["projects/:project/spans/compare", "compare-spans"],
  ["projects/:project/spans/:trace", "trace"],
  ["projects/:project/traces", "traces"],
  ["projects/:project/traces/compare", "compare-traces"],
  ["projects/:project/traces/:trace", "trace"],
  ["projects/:project/sessions", "sessions"],
  ["projects/:project/sessions/:session", "session"],
  ["projects/:project/metrics", "project-metrics"],
  ["projects/:project/config", "project-config"],
  ["dashboards/projects/:project", "project-metrics"],
  ["datasets", "datasets"],
  ["datasets/:dataset", "dataset"],
  ["datasets/:dataset/examples", "examples"],
  ["datasets/:dataset/examples/:example", "example"],
  ["datasets/:dataset/experiments", "experiments"],
  ["datasets/:dataset/experiments/:experiment", "experiment"],
  ["datasets/:dataset/evaluators", "dataset-evaluators"],
  ["datasets/:dataset/evaluators/:evaluator", "evaluator"],
  ["datasets/:dataset/evaluators/:evaluator/:trace", "trace"],
  ["datasets/:dataset/versions", "dataset-versions"],
  ["datasets/:dataset/metrics", "dataset-metrics"],
  ["datasets/:dataset/compare", "compare-experiments"],
  ["evaluators", "evaluators"],
  ["prompts", "prompts"],
  ["prompts/:prompt", "prompt"],
  ["prompts/:prompt/config", "prompt"],
  ["prompts/:prompt/versions", "prompt"],
  ["prompts/:prompt/versions/:prompt-version", "prompt"],
  ["playground", "playground"],
  ["playground/spans/:span", "playground"],
  ["redirects/traces/:trace", "trace"],
  ["redirects/prompts/:prompt/tags/*", "prompt"],
  ["redirects/datasets/:dataset/examples/*", "examples"],
  ["login", "login"],
];

/** The query parameters that name objects, by view, outermost first. */
const OBJECT_PARAMETERS: Record<string, Record<string, ObjectType>> = {
  trace: { selectedSpanNodeId: "span" },
  session: { selectedTraceId: "trace", selectedSpanNodeId: "span" },
  "compare-experiments": { experimentId: "experiment" },
  playground: {
    datasetId: "dataset",
    exampleId: "example",
    experimentId: "experiment",
    promptId: "prompt",
    promptVersionId: "prompt-version",
  },
};

/** The tabs of a project that have a table, with the parameter that holds its filter. */
export const FILTER_PARAMETERS = {
  spans: "spanFilterCondition",
  traces: "traceFilterCondition",
  sessions: "sessionFilterCondition",
} as const;

export type Table = keyof typeof FILTER_PARAMETERS;

/** What the spans tab shows when its address has no filter. */
const DEFAULT_SPAN_FILTER = "parent_id is None";

/** The part of `url` after the Phoenix's root path, query included. */
export function pathInPhoenix(baseUrl: string, url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  const address = parsed && parsed.origin + parsed.pathname;
  if (!parsed || !address || !`${address}/`.startsWith(`${baseUrl}/`)) {
    throw new PerchError("invalid", `${url} is not a page of the Phoenix at ${baseUrl}. Give an address under it.`);
  }
  // One slash only: a router would read `//host` as another site.
  return address.slice(baseUrl.length).replace(/^\/*/, "/") + parsed.search + parsed.hash;
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // As Phoenix's router does with a stray `%`.
    return segment;
  }
}

export function segmentsOf(baseUrl: string, url: string): string[] {
  const [pathname = ""] = pathInPhoenix(baseUrl, url).split(/[?#]/);
  return pathname.split("/").filter(Boolean).map(decodeSegment);
}

function matchRoute(segments: string[]): Pick<PageContext, "view" | "objects"> {
  for (const [pattern, view] of ROUTES) {
    const parts = pattern.split("/");
    const fits = (part: string, index: number): boolean => /^[:*]/.test(part) || part === segments[index];
    if (parts.length !== segments.length || !parts.every(fits)) continue;
    const objects = segments.flatMap((id, index) => {
      const part = parts[index];
      return part?.startsWith(":") ? [{ type: part.slice(1) as ObjectType, id }] : [];
    });
    return { view, objects };
  }
  return { view: ["settings", "profile"].includes(segments[0] ?? "") ? "settings" : "other", objects: [] };
}

/** The project table that the page shows, be it behind an open trace or session. */
export function tableOf(baseUrl: string, url: string): Table | undefined {
  const [section, , tab = ""] = segmentsOf(baseUrl, url);
  return section === "projects" && Object.hasOwn(FILTER_PARAMETERS, tab) ? (tab as Table) : undefined;
}

function filterOn(table: Table, query: URLSearchParams): PageContext["filter"] {
  const condition = query.get(FILTER_PARAMETERS[table])?.trim() ?? (table === "spans" ? DEFAULT_SPAN_FILTER : "");
  return condition ? { on: table, condition } : undefined;
}

/** All that an address alone says of its page. `now` anchors a live time range. */
export function contextFromUrl(baseUrl: string, url: string, now = new Date()): PageContext {
  const { view, objects } = matchRoute(segmentsOf(baseUrl, url));
  const query = new URL(url).searchParams;
  for (const [parameter, type] of Object.entries(OBJECT_PARAMETERS[view] ?? {})) {
    for (const id of new Set(query.getAll(parameter))) if (id) objects.push({ type, id });
  }
  const table = tableOf(baseUrl, url);
  const filter = table && filterOn(table, query);
  const timeRange = hasTimeRange({ view, objects }) ? timeRangeFromUrl(query, now) : undefined;
  return { baseUrl, view, objects, ...(timeRange && { timeRange }), ...(filter && { filter }) };
}

/** Phoenix keeps a time range on every page, but only these heed it. */
export function hasTimeRange({ view, objects }: Pick<PageContext, "view" | "objects">): boolean {
  return view === "projects" || (objects[0]?.type === "project" && view !== "project-config");
}
