import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { type Field, readFields } from "./fields";
import { type Lister, type ListRequest, PAGE_SIZE, picksTraces, type Row, type Selection } from "./selection";
import { LEAN_FIELDS, spanField } from "./span-fields";
import { countSpans, firstRows, projectPages, type SpanNode, type SpanQuery, spanPages } from "./span-pages";

/** The columns that Phoenix can sort by. It takes a missing count or cost for zero, so those only from the top. */
const SORT_COLUMNS: Record<string, { col: string; onlyDescending?: true }> = {
  start_time: { col: "startTime" },
  end_time: { col: "endTime" },
  latency_ms: { col: "latencyMs" },
  token_count_total: { col: "tokenCountTotal", onlyDescending: true },
  token_count_prompt: { col: "tokenCountPrompt", onlyDescending: true },
  token_count_completion: { col: "tokenCountCompletion", onlyDescending: true },
  total_cost: { col: "tokenCostTotal", onlyDescending: true },
};

/** A span with its messages can weigh a megabyte. */
const HEAVY_PAGE_SIZE = 200;

/** REST takes a fifth of GraphQL's time for a row but sends all attributes, which past this size costs more. */
const REST_BREAK_EVEN_BYTES = 6000;
const REST_SAMPLE_SIZE = 20;

const restSpanSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    context: z.object({ trace_id: z.string(), span_id: z.string() }),
    parent_id: z.string().nullish(),
    span_kind: z.string(),
    status_code: z.string(),
    status_message: z.string(),
    start_time: z.string(),
    end_time: z.string(),
  })
  .transform(
    (span): SpanNode => ({
      id: span.id,
      name: span.name,
      context: { traceId: span.context.trace_id },
      spanId: span.context.span_id,
      parentId: span.parent_id,
      spanKind: span.span_kind,
      statusCode: span.status_code,
      statusMessage: span.status_message,
      startTime: span.start_time,
      endTime: span.end_time,
    }),
  );

/** A filter as REST's parameters, if it has them. */
function asRestQuery(filter: string | undefined): Record<string, string> | undefined {
  const query: Record<string, string> = {};
  for (const term of filter?.trim().split(" and ") ?? []) {
    const [, name, value] =
      /^(span_kind|status_code) == '([A-Z]+)'$/.exec(term) ??
      /^(name) == '([\w. -]+)'$/.exec(term) ??
      /^(parent_id) is None$/.exec(term) ??
      [];
    if (!name || name in query) return undefined;
    query[name] = value ?? "null";
  }
  return query;
}

export function spanLister(phoenix: PhoenixClient): Lister {
  async function choosePages(
    selection: Selection,
    { fields, order, limit }: ListRequest,
    query: SpanQuery,
  ): Promise<AsyncIterable<SpanNode[]>> {
    const column = SORT_COLUMNS[order.field];
    // A cursor loses the rows whose count is missing, so those columns get a single page.
    const canSort =
      column && (!column.onlyDescending || (order.descending && Number(limit) <= (query.pageSize ?? PAGE_SIZE)));
    if (limit && canSort) {
      const sort = { col: column.col, dir: order.descending ? "desc" : "asc" } as const;
      return firstRows(
        spanPages(phoenix, selection, { ...query, sort, pageSize: Math.min(limit, query.pageSize ?? PAGE_SIZE) }),
        limit,
      );
    }
    const restQuery =
      !picksTraces(selection) && fields.every((name) => name in LEAN_FIELDS) && asRestQuery(selection.spanFilter);
    if (restQuery) {
      const sample = await projectPages(phoenix, selection, "spans", z.unknown(), {
        ...restQuery,
        limit: REST_SAMPLE_SIZE,
      }).next();
      const isLight = JSON.stringify(sample.value).length < REST_BREAK_EVEN_BYTES * REST_SAMPLE_SIZE;
      if (isLight) return projectPages(phoenix, selection, "spans", restSpanSchema, restQuery);
    }
    return spanPages(phoenix, selection, query);
  }

  return {
    async *list(selection, request): AsyncGenerator<Row[]> {
      const fields = request.fields.map((name): [string, Field] => [name, spanField(name)]);
      const select = fields.map(([, field]) => field.select);
      const pageSize = select.some((text) => /^(attributes|input|output)/.test(text)) ? HEAVY_PAGE_SIZE : PAGE_SIZE;
      for await (const page of await choosePages(selection, request, { select, pageSize })) {
        yield page.map((span) => readFields(fields, span));
      }
    },
    async count(selection) {
      if (!picksTraces(selection)) return countSpans(phoenix, selection);
      let count = 0;
      for await (const page of spanPages(phoenix, selection, { select: ["id"] })) count += page.length;
      return count;
    },
  };
}
