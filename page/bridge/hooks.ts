import type { Mounted } from "./fibers";

// Phoenix's names are minified, so each hook is found by its shape. Any of them may be missing on another version.

export interface Store<State> {
  getState(): State;
  subscribe(listener: () => void): () => void;
}

export interface PlaygroundState {
  instances: { id: number; model: { modelName?: string | null }; template: { messageIds?: number[] } }[];
  allInstanceMessages: Record<number, { role: string; content?: string | null; toolCalls?: unknown[] }>;
  input?: { variablesValueCache?: Record<string, string | undefined> };
}

export interface EvaluatorState {
  evaluator: { kind: string; globalName?: string; name?: string };
  outputConfigs: unknown[];
}

export interface TableRow {
  depth: number;
  original: { id?: string; name?: string; trace?: { traceId?: string } };
}

interface Table {
  getSelectedRowModel(): { flatRows: TableRow[] };
}

interface RelayEnvironment {
  getStore(): { getSource(): { get(id: string): Record<string, unknown> | null | undefined } };
  getNetwork(): { execute(request: object, variables: object, cache: object): { toPromise(): Promise<unknown> } };
}

interface RouterContext {
  router: { navigate(path: string): Promise<void> };
  navigator: unknown;
}

interface TimeRangeContext {
  timeRange: { timeRangeKey?: string; start?: Date | null; end?: Date | null };
  setTimeRange: unknown;
}

interface FilterContext {
  filterCondition?: string;
  setFilterCondition: unknown;
}

const hasKeys = (value: unknown, keys: string[]): boolean => keys.every((key) => key in Object(value));

export function withKeys<Shape>(values: unknown[], ...keys: (keyof Shape & string)[]): Shape[] {
  return [...new Set(values.filter((value) => hasKeys(value, keys)))] as Shape[];
}

export function storesWithKeys<State>({ contexts }: Mounted, ...keys: (keyof State & string)[]): Store<State>[] {
  return withKeys<Store<State>>(contexts, "getState", "subscribe").filter((store) => hasKeys(store.getState(), keys));
}

export const findRouter = ({ contexts }: Mounted): RouterContext["router"] | undefined =>
  withKeys<RouterContext>(contexts, "router", "navigator")[0]?.router;

export const findRelay = ({ contexts }: Mounted): RelayEnvironment | undefined =>
  withKeys<{ environment: RelayEnvironment }>(contexts, "environment")[0]?.environment;

export const findTimeRange = ({ contexts }: Mounted): TimeRangeContext | undefined =>
  withKeys<TimeRangeContext>(contexts, "timeRange", "setTimeRange").at(-1);

export const findTables = ({ tables }: Mounted): Table[] => withKeys<Table>(tables, "getSelectedRowModel");

export const findEvaluatorStore = (mounted: Mounted): Store<EvaluatorState> | undefined =>
  storesWithKeys<EvaluatorState>(mounted, "evaluator", "outputConfigs").at(-1);

/** The playground's own comes first. An open LLM evaluator form keeps its judge prompt in another. */
export const findPlaygroundStores = (mounted: Mounted): Store<PlaygroundState>[] =>
  storesWithKeys<PlaygroundState>(mounted, "instances", "allInstanceMessages");

/** The text in the table's filter field. The spans tab provides it apart from its setter, right inside it. */
export function findFilterText({ contexts }: Mounted): string | undefined {
  const [filter] = withKeys<FilterContext>(contexts, "setFilterCondition");
  const text = filter && (filter.filterCondition ?? contexts[contexts.indexOf(filter) + 1]);
  return typeof text === "string" ? text : undefined;
}
