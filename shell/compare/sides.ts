import { PerchError } from "@/lib/problem";
import type { Row, Selection } from "@/phoenix/listing/selection";
import { traceLister } from "@/phoenix/listing/traces";
import { type CommandContext, UsageError } from "@/shell/command";
import { resolveScope, type ScopeFlags } from "@/shell/listing/scope";
import { parseTime } from "@/shell/listing/time";

export interface Side {
  /** In words. */
  name: string;
  /** Oldest first. */
  traces: Row[];
}

/** `FROM..TO`, with either end left out. A filter has two dots only inside quotes. */
const WINDOW = /^([^'"]*?)\s*\.\.+\s*([^'"]*)$/;

export const idOf = (trace: Row): string => String(trace.trace_id);

function describe({ start, end, traceFilter, spanFilter, sessionFilter }: Selection): string {
  const limits = [
    start && `from ${start}`,
    end && `before ${end}`,
    traceFilter,
    spanFilter && `with a span of ${spanFilter}`,
    sessionFilter && `in a session of ${sessionFilter}`,
  ];
  return limits.filter(Boolean).join(", ").replaceAll(".000Z", "Z") || "all";
}

async function select(flags: ScopeFlags, context: CommandContext): Promise<Selection> {
  const { selections, isEveryProject } = await resolveScope("traces", flags, context);
  const [selection, another] = selections;
  if (!selection || (isEveryProject && another)) throw new UsageError("name the project, with --project NAME.");
  return selection;
}

/** A window takes the place of the call's time range. A filter narrows the call's own. */
async function narrow(scope: Selection, typed: string, context: CommandContext): Promise<Selection> {
  const [isWindow, since, until] = WINDOW.exec(typed.trim()) ?? [];
  const own = isWindow ? { since: since || "all", until: until || undefined } : { filter: typed };
  const { start, end, traceFilter } = await select({ project: scope.project.id, all: true, ...own }, context);
  if (isWindow) return { ...scope, start, end };
  return { ...scope, traceFilter: scope.traceFilter ? `(${scope.traceFilter}) and (${traceFilter})` : traceFilter };
}

function splitAt(scope: Selection, typed: string): Selection[] {
  const at = parseTime("--at", typed);
  if ((scope.start && at <= scope.start) || (scope.end && at >= scope.end)) {
    throw new UsageError(
      `--at ${at} is outside the time range (${describe(scope)}). Widen it with --since and --until.`,
    );
  }
  return [
    { ...scope, end: at },
    { ...scope, start: at },
  ];
}

/** The two sets of traces that a call names. One that is in both counts for B alone. */
export async function findSides(
  args: string[],
  flags: ScopeFlags & { at?: string },
  context: CommandContext,
): Promise<{ scope: Selection; a: Side; b: Side }> {
  if (args.length > 2 || args.some((arg) => !arg.trim()) || (flags.at === undefined) === (args.length === 0)) {
    throw new UsageError(
      "give --at TIME, or else one or two sides in quotes, such as '2h..1h' '1h..' or 'error_count > 0'.",
    );
  }
  const scope = await select(flags, context);
  const named =
    flags.at === undefined
      ? await Promise.all(args.map((arg) => narrow(scope, arg, context)))
      : splitAt(scope, flags.at);
  const find = async (selection = scope): Promise<Side> => {
    const request = { fields: [], order: { field: "start_time", descending: false } };
    const traces = (await Array.fromAsync(traceLister(context.phoenix).list(selection, request))).flat();
    // A span filter finds a trace by any span, which may lie across the border between the windows.
    const { start = "", end = "~" } = selection;
    const inWindow = traces.filter(({ start_time }) => String(start_time) >= start && String(start_time) < end);
    return { name: describe(selection), traces: inWindow };
  };
  const [first, b] = await Promise.all([find(named.at(-2)), find(named.at(-1))]);
  const inB = new Set(b.traces.map(idOf));
  const traces = first.traces.filter((trace) => !inB.has(idOf(trace)));
  const a = { name: traces.length < first.traces.length ? `${first.name}, but for those of B` : first.name, traces };

  const empty = [b, a].find((side) => side.traces.length === 0);
  if (!empty) return { scope, a, b };
  const { name, startTime, endTime } = scope.project;
  const extent = startTime ? ` Its traces run from ${startTime} to ${endTime}.` : "";
  throw new PerchError(
    "not-found",
    `side ${empty === a ? "A" : "B"} (${empty.name}) holds no trace of ${name}.${extent}`,
  );
}
