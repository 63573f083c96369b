import { PerchError } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import { checkFilter, findProject, listProjects, type Project } from "@/phoenix/listing/projects";
import type { Selection } from "@/phoenix/listing/selection";
import { type CommandContext, type FlagValues, UsageError } from "@/shell/command";
import { parseTime } from "./time";

export const SCOPE_FLAGS = {
  project: {
    short: "p",
    value: "NAME",
    help: "Another project, without the page's limits. '*' is all projects, as with none on the page",
  },
  filter: { short: "f", value: "EXPR", help: "Replaces the page's filter ('' for none)" },
  since: {
    value: "TIME",
    help: "Replaces the page's time range: 90m, 3h, 7d, yesterday, 2026-01-31 14:00 (local), or all",
  },
  until: { value: "TIME", help: "Only what started before TIME; a date alone is its midnight" },
  all: { help: "Drop the page's time range and filter" },
} as const;

export type ScopeFlags = FlagValues<typeof SCOPE_FLAGS>;

type Limits = Omit<Selection, "project">;

const EVERY_PROJECT = "*";

const FILTERS = { spans: "spanFilter", traces: "traceFilter", sessions: "sessionFilter" } as const;

/** What the spans tab starts with. It hides no trace. */
const ROOT_FILTER = /^parent_(id|span) is None$/;

function ownTimeRange({ since, until }: ScopeFlags): Limits | undefined {
  if (since === undefined && until === undefined) return undefined;
  const start = since === undefined || since === "all" ? undefined : parseTime("--since", since);
  const end = until === undefined ? undefined : parseTime("--until", until);
  if (start && end && start >= end) {
    throw new UsageError(
      `--since (${start}) is not before --until (${end}). A date alone means its midnight, and a duration that long ago.`,
    );
  }
  return { start, end };
}

function cutsProject({ start, end }: NonNullable<PageContext["timeRange"]>, { startTime, endTime }: Project): boolean {
  return (
    (startTime !== null && Date.parse(startTime) < Date.parse(start)) ||
    (endTime !== null && end !== undefined && Date.parse(endTime) >= Date.parse(end))
  );
}

/** The page's time range and filter, where the call sets none of its own. Says so when they leave something out. */
function pageLimits(
  on: "spans" | "traces",
  flags: ScopeFlags,
  project: Project,
  { page, warn }: CommandContext,
): Limits {
  const limits: Limits = {};
  const applied: string[] = [];
  const { timeRange, filter } = page ?? {};
  if (timeRange && flags.since === undefined && flags.until === undefined) {
    const { key, start, end } = timeRange;
    Object.assign(limits, { start: new Date(start).toISOString(), end });
    if (cutsProject(timeRange, project))
      applied.push(`time range (${key ? `last ${key}` : `${start} to ${end ?? "now"}`})`);
  }
  const isOfUse = filter && !(on === "traces" && ROOT_FILTER.test(filter.condition));
  if (isOfUse && flags.filter === undefined) {
    limits[FILTERS[filter.on]] = filter.condition;
    applied.push(`filter (${filter.condition})`);
  }
  if (applied.length > 0) warn(`narrowed to the page's ${applied.join(" and ")}; --all drops that.`);
  return limits;
}

/** One selection for each project that the call covers. */
export async function resolveScope(
  on: "spans" | "traces",
  flags: ScopeFlags,
  context: CommandContext,
): Promise<{ selections: Selection[]; isEveryProject: boolean }> {
  const { phoenix, page } = context;
  const condition = flags.filter?.trim() || undefined;
  const own: Limits = {
    ...ownTimeRange(flags),
    ...(condition && { [FILTERS[on]]: condition }),
  };
  const pageProject = page?.objects.find(({ type }) => type === "project")?.id;
  const wanted = flags.project ?? pageProject ?? EVERY_PROJECT;
  const isEveryProject = wanted === EVERY_PROJECT;
  const projects = isEveryProject ? await listProjects(phoenix) : [await findProject(phoenix, wanted)];

  const [first] = projects;
  const isPageProject = first && !isEveryProject && first.id === pageProject;
  const limits = { ...(isPageProject && !flags.all && pageLimits(on, flags, first, context)), ...own };
  const filters = [
    ["Span", limits.spanFilter],
    ["Trace", limits.traceFilter],
    ["Session", limits.sessionFilter],
  ] as const;
  for (const [language, filter] of filters) {
    const reason = first && filter && (await checkFilter(phoenix, first, language, filter));
    if (reason)
      throw new PerchError(
        "invalid",
        `Phoenix refuses the filter \`${filter}\`: ${reason}\nIt is a Python expression. For names and examples: ${on} --help`,
      );
  }
  const withTraces = isEveryProject ? projects.filter(({ startTime }) => startTime !== null) : projects;
  return { selections: withTraces.map((project) => ({ project, ...limits })), isEveryProject };
}
