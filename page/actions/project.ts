import { capitalize, memoize, noop } from "es-toolkit";
import { z } from "zod";
import { refuse } from "@/changes/refuse";
import { type PageState, settled } from "@/page/remote-page";
import { contextFromUrl, FILTER_PARAMETERS, pathInPhoenix, type Table, tableOf } from "@/page/routes";
import { timeRangeFromUrl, withTimeRangeOf } from "@/page/time-range";
import type { PhoenixClient } from "@/phoenix/client";
import { checkFilter, findProject, type Project } from "@/phoenix/listing/projects";
import { countSpans } from "@/phoenix/listing/span-pages";
import { traceLister } from "@/phoenix/listing/traces";
import { type ActionContext, defineAction } from "./action";
import { goTo, hasRouter } from "./navigation";

const SUBJECTS = { spans: "Span", traces: "Trace", sessions: "Session" } as const;

/** A time with no zone is the user's own. */
const timeSchema = z
  .union([z.iso.datetime({ offset: true, local: true }), z.iso.date().transform((day) => `${day}T00:00`)], {
    error: "Write an ISO time, such as 2026-01-31T14:00:00Z",
  })
  .transform((time) => new Date(time).toISOString());

const schema = z
  .strictObject({
    project: z.string().optional(),
    on: z.enum(["spans", "traces", "sessions"]).optional(),
    condition: z.string().trim().optional(),
    last: z
      .string()
      .regex(/^[1-9]\d{0,4}[mhd]$/, "Write a count with m, h or d, such as 3h")
      .optional(),
    start: timeSchema.optional(),
    end: timeSchema.optional(),
  })
  .refine(({ last, start, end }) => !(last && (start || end)), 'Give "last", or "start" and "end"')
  .refine(({ start, end }) => !(start && end) || start < end, '"start" must be before "end"');

type Input = z.infer<typeof schema>;

function setTimeRange(query: URLSearchParams, { last, start, end }: Input): void {
  if (!(last || start || end)) return;
  for (const [name, value] of Object.entries({ timeRangeKey: last, timeRangeStart: start, timeRangeEnd: end })) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
}

function hasRange({ context: { timeRange } }: PageState, { last, start, end }: Input): boolean {
  if (last) return timeRange?.key === last;
  return !(start || end) || (timeRange?.end === end && (!start || timeRange?.start === start));
}

interface Scope {
  start?: string;
  end?: string;
  condition?: string;
}

const scopeKey = ({ start, end, condition }: Scope): string => [start, end, condition].join();

async function count(phoenix: PhoenixClient, project: Project, on: Table, scope: Scope): Promise<number> {
  const { start, end, condition } = scope;
  if (on === "spans") return countSpans(phoenix, { project, start, end, spanFilter: condition });
  if (on === "traces") return traceLister(phoenix).count({ project, start, end, traceFilter: condition });
  const { node } = await phoenix.graphql(
    z.object({ node: z.object({ sessionCount: z.number() }) }),
    `query($id: ID!, $timeRange: TimeRange, $condition: String) { node(id: $id) { ... on Project {
      sessionCount(timeRange: $timeRange, sessionFilterCondition: $condition) } } }`,
    { id: project.id, timeRange: { start, end }, condition },
  );
  return node.sessionCount;
}

/** Both go into one address, since Phoenix loses the first of two changes that are made at once. */
async function show(url: URL, input: Input, context: ActionContext): Promise<PageState> {
  const { page, phoenix } = context;
  const { condition } = input;
  const hasFilter = (state: PageState): boolean =>
    condition === undefined || (state.context.filter?.condition ?? "") === condition;
  const isSet = (state: PageState): boolean => hasFilter(state) && hasRange(state, input);
  let shown = await goTo(pathInPhoenix(phoenix.baseUrl, url.href), context);
  // The table's filter may mount some time after its page, so it is set until it holds.
  const setAndRead = async (): Promise<PageState> => {
    if (condition !== undefined && !hasFilter(shown)) await page.call("setFilter", { condition });
    shown = await page.state();
    return shown;
  };
  if (!isSet(shown)) await settled(setAndRead, isSet);
  if (!hasFilter(shown)) refuse("Phoenix did not take the filter.");
  if (!hasRange(shown, input)) refuse("Phoenix did not take the time range.");
  return shown;
}

const filter = defineAction({
  usage:
    '{condition?, on?: spans|traces|sessions, last?: "3h" | start?, end?, project?}: ' +
    'sets the filter ("" clears it), the time range or both, and counts the matches',
  schema,
  isOffered: hasRouter,
  async run(input, context) {
    const { phoenix, state } = context;
    const { baseUrl } = phoenix;
    const current = new URL(state.url);
    const { view, objects } = contextFromUrl(baseUrl, state.url);
    const openId = objects.find(({ type }) => type === "project")?.id;
    const onlyTime = input.project === undefined && input.on === undefined && input.condition === undefined;
    if (onlyTime && ["projects", "project-metrics"].includes(view)) {
      setTimeRange(current.searchParams, input);
      await show(current, input, context);
      return undefined;
    }

    const project = await findProject(
      phoenix,
      input.project ?? openId ?? refuse('No project is open: give "project".'),
    );
    const on = input.on ?? tableOf(baseUrl, state.url) ?? "spans";
    const fault = input.condition && (await checkFilter(phoenix, project, SUBJECTS[on], input.condition));
    if (fault) refuse(`Phoenix refuses that filter on ${on}, so nothing was set: ${fault}`);

    const url = new URL(withTimeRangeOf(state.url, `${baseUrl}/projects/${project.id}/${on}`));
    for (const [name, value] of current.searchParams)
      if (project.id === openId && name.endsWith("FilterCondition")) url.searchParams.set(name, value);
    if (input.condition !== undefined) url.searchParams.set(FILTER_PARAMETERS[on], input.condition);
    setTimeRange(url.searchParams, input);

    // Asked first, the count does not queue behind the page's own queries.
    const expected = {
      ...timeRangeFromUrl(url.searchParams, new Date()),
      condition: url.searchParams.get(FILTER_PARAMETERS[on]) || undefined,
    };
    const countIn = memoize((scope: Scope) => count(phoenix, project, on, scope), { getCacheKey: scopeKey });
    countIn(expected).catch(noop);
    const { timeRange, filter: shownFilter } = (await show(url, input, context)).context;
    const matches = await countIn({ ...timeRange, condition: shownFilter?.condition });
    const hint = matches === 0 && on === "spans" && input.condition ? " A misspelt field also matches nothing." : "";
    return `${capitalize(on)} that match: ${matches}.${hint}`;
  },
});

export const projectActions = { filter };
