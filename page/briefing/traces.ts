import type { PageObject } from "@/page/context";
import type { PhoenixClient } from "@/phoenix/client";
import { lookUp, type Target } from "@/phoenix/trace-lookup";
import { describeMissing, readTarget } from "@/phoenix/traces";
import { buildTranscript, type Recording, renderWithin, TRANSCRIPT_TAG, unfoldSpan } from "@/phoenix/transcript";
import { MAX_LISTED_ROWS } from "./page";
import { type Brief, orFailure, type Section, TRACED_TYPES } from "./shared";

/** One transcript for each session or trace. A span, or a trace of an open session, is a place in another's. */
export async function briefTraces(
  phoenix: PhoenixClient,
  objects: PageObject[],
  selectedRows: PageObject[],
): Promise<{ briefs: Brief[]; rowIds: Map<string, string> }> {
  const rows = selectedRows.slice(0, MAX_LISTED_ROWS).filter(({ type }) => TRACED_TYPES.includes(type));
  let lookUpFailure: string | undefined;
  const find = (wanted: PageObject[], annotations: boolean): Promise<Map<string, Target>> =>
    orFailure(
      lookUp(
        phoenix,
        wanted.map(({ id }) => id),
        annotations,
      ),
      (failure) => {
        lookUpFailure = failure;
        return new Map();
      },
    );
  const [targets, rowTargets] = await Promise.all([find(objects, true), find(rows, false)]);

  const found = objects.flatMap(({ id }) => targets.get(id) ?? []);
  const holderOf = (target: Target): Target | undefined =>
    target.session
      ? target
      : found
          .toSorted((a, b) => Number(!a.session) - Number(!b.session))
          .find(({ traces }) => traces.some(({ traceId }) => traceId === target.traces[0]?.traceId));

  const briefs = objects.map(async (object): Promise<Brief> => {
    const target = targets.get(object.id);
    if (!target) return { object, failure: lookUpFailure ?? describeMissing(object.id), sections: [] };
    const brief = { object, ids: idsOf(target), sections: [] };
    if (holderOf(target) !== target) return brief;
    const focus = found.findLast((other) => other.span && holderOf(other) === target)?.span?.spanId;
    const reading = readTarget(phoenix, target, { annotations: true });
    return orFailure<Brief>(
      reading.then((recording) => ({ ...brief, sections: sectionsOf(recording, focus) })),
      (failure) => ({ ...brief, failure }),
    );
  });
  const rowIds = new Map([...rowTargets].map(([id, target]) => [id, idsOf(target)]));
  return { briefs: await Promise.all(briefs), rowIds };
}

function sectionsOf(recording: Recording, focusSpanId?: string): Section[] {
  const transcript = buildTranscript(recording);
  const sections = [{ key: TRANSCRIPT_TAG, write: (budget: number) => renderWithin(transcript, budget, focusSpanId) }];
  const isShown = transcript.traces.some(({ steps }) => steps.some(({ spanId }) => spanId === focusSpanId));
  const folded = focusSpanId && !isShown ? unfoldSpan(recording, focusSpanId) : undefined;
  if (!folded) return sections;
  return [...sections, { key: `${TRANSCRIPT_TAG}_of_span`, write: (budget) => renderWithin(folded, budget / 4) }];
}

function idsOf({ session, span, traces: [trace] }: Target): string {
  if (session) return `session id ${JSON.stringify(session.sessionId)}, node id ${session.id}`;
  if (span) return `span id ${span.spanId}, node id ${span.id}, in trace ${trace?.traceId}`;
  return `trace id ${trace?.traceId}, node id ${trace?.id}`;
}
