import type { Project } from "./projects";

/** Which spans or traces of a project. Times are ISO; `end` is exclusive. */
export interface Selection {
  project: Project;
  start?: string;
  end?: string;
  spanFilter?: string;
  traceFilter?: string;
  sessionFilter?: string;
}

/** Of all Phoenix's lists and counts, only GraphQL's list of spans can do that. */
export function picksTraces({ traceFilter, sessionFilter }: Selection): boolean {
  return Boolean(traceFilter || sessionFilter);
}

export type Row = Record<string, unknown>;

export interface Order {
  field: string;
  descending: boolean;
}

export interface ListRequest {
  fields: string[];
  order: Order;
  limit?: number;
}

/** What `spans` and `traces` each provide. */
export interface Lister {
  /** Batches that hold at least the first `limit` rows in the order asked for. They need not be sorted or cut. */
  list(selection: Selection, request: ListRequest): AsyncIterable<Row[]>;
  count(selection: Selection): Promise<number>;
}

/** The most that Phoenix sends at once. */
export const PAGE_SIZE = 1000;

/** Rows without a value come last in either direction. */
export function compareRows({ field, descending }: Order): (a: Row, b: Row) => number {
  return (a, b) => {
    const [left, right] = [a[field], b[field]];
    if (left == null || right == null) return Number(left == null) - Number(right == null);
    const sign = left < right ? -1 : Number(left > right);
    return descending ? -sign : sign;
  };
}
