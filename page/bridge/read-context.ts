import type { PageContext, PageObject } from "@/page/context";
import { contextFromUrl, hasTimeRange, type Table, tableOf } from "@/page/routes";
import { fixedTimeRange, toIsoTime } from "@/page/time-range";
import type { Mounted } from "./fibers";
import {
  findEvaluatorStore,
  findFilterText,
  findPlaygroundStores,
  findRelay,
  findTables,
  findTimeRange,
  type PlaygroundState,
  type TableRow,
} from "./hooks";

type Playground = NonNullable<PageContext["playground"]>;

/** By the GraphQL type that a node id spells. */
const ROW_TYPES: Record<string, PageObject["type"]> = {
  Span: "span",
  ProjectSession: "session",
  Dataset: "dataset",
  DatasetExample: "example",
  Experiment: "experiment",
  Prompt: "prompt",
};

/** A filter field whose text is invalid, or is a request in plain words. */
const UNAPPLIED_FILTER = ".dsl-filter-condition-field:is([data-is-invalid=true], [data-variant=prose])";

/** A hook that has changed its shape costs its own field and no other. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function named(mounted: Mounted, objects: PageObject[]): PageObject[] {
  const records = findRelay(mounted)?.getStore().getSource();
  return objects.map((object) => {
    const record = records?.get(object.id);
    const name = record?.name ?? record?.sessionId;
    return typeof name === "string" ? { ...object, name } : object;
  });
}

function readTimeRange(mounted: Mounted): PageContext["timeRange"] {
  const { timeRangeKey: key, start, end } = findTimeRange(mounted)?.timeRange ?? {};
  const range = fixedTimeRange(toIsoTime(start), toIsoTime(end));
  return range && key && key !== "custom" ? { key, ...range } : range;
}

/** While the field's text is not applied, the table stays on the last valid filter, which is the address's. */
function readFilter(mounted: Mounted, on: Table, inUrl: PageContext["filter"]): PageContext["filter"] {
  const condition = findFilterText(mounted)?.trim();
  if (condition === undefined || document.querySelector(UNAPPLIED_FILTER)) return inUrl;
  return condition ? { on, condition } : undefined;
}

function objectOfRow({ depth, original: { id = "", name, trace } }: TableRow, table?: Table): PageObject[] {
  // The traces table lists root spans, and unfolds into their children.
  if (table === "traces" && depth === 0 && trace?.traceId) return [{ type: "trace", id: trace.traceId, name }];
  const type = ROW_TYPES[attempt(() => atob(id).split(":")[0]) ?? ""];
  return type ? [{ type, id, name }] : [];
}

function readSelectedRows(mounted: Mounted, table?: Table): PageObject[] | undefined {
  const rows = findTables(mounted).flatMap((found) => found.getSelectedRowModel().flatRows);
  const objects = new Map(rows.flatMap((row) => objectOfRow(row, table)).map((object) => [object.id, object]));
  return objects.size > 0 ? [...objects.values()] : undefined;
}

function readPrompts({ instances, allInstanceMessages }: PlaygroundState): Playground["instances"] {
  return instances.map(({ id, model, template }) => ({
    id,
    model: model.modelName ?? "",
    messages: (template.messageIds ?? [])
      .flatMap((messageId) => allInstanceMessages[messageId] ?? [])
      .map(({ role, content, toolCalls }) => ({
        role,
        content: [content, toolCalls?.length && JSON.stringify(toolCalls)].filter(Boolean).join("\n"),
      })),
  }));
}

function readPlayground(mounted: Mounted): Playground | undefined {
  const state = findPlaygroundStores(mounted)[0]?.getState();
  if (!state) return undefined;
  const instances = readPrompts(state);
  // The store remembers the values of variables that the prompts no longer have.
  const isUsed = (name: string): boolean =>
    instances.some(({ messages }) => messages.some(({ content }) => content.includes(name)));
  const values = Object.entries(state.input?.variablesValueCache ?? {}).filter(([name]) => isUsed(name));
  return { instances, variables: Object.fromEntries(values.map(([name, value]) => [name, value ?? ""])) };
}

function readEvaluatorForm(mounted: Mounted, overPlayground: boolean): PageContext["evaluatorForm"] {
  const evaluator = findEvaluatorStore(mounted)?.getState().evaluator;
  if (!evaluator) return undefined;
  const name = evaluator.globalName || evaluator.name || "";
  if (evaluator.kind !== "LLM") return { kind: "code", name };
  const judge = findPlaygroundStores(mounted)[overPlayground ? 1 : 0];
  return { kind: "llm", name, messages: judge && attempt(() => readPrompts(judge.getState())[0]?.messages) };
}

/** What the address says, completed and corrected by what the page holds. */
export function readContext(baseUrl: string, url: string, mounted: Mounted): PageContext {
  const inUrl = contextFromUrl(baseUrl, url);
  const table = tableOf(baseUrl, url);
  const isPlayground = inUrl.view === "playground";
  return {
    ...inUrl,
    objects: attempt(() => named(mounted, inUrl.objects)) ?? inUrl.objects,
    timeRange: hasTimeRange(inUrl) ? (attempt(() => readTimeRange(mounted)) ?? inUrl.timeRange) : undefined,
    filter: table && readFilter(mounted, table, inUrl.filter),
    selectedRows: attempt(() => readSelectedRows(mounted, table)),
    playground: isPlayground ? attempt(() => readPlayground(mounted)) : undefined,
    evaluatorForm: attempt(() => readEvaluatorForm(mounted, isPlayground)),
  };
}
