import { sumBy } from "es-toolkit";
import { clipMiddle } from "@/lib/text";
import { count } from "@/lib/words";
import { inline, renderSessionHeading, renderStep, renderTraceHeading, renderTranscript } from "./render";
import type { Step, TraceTranscript, Transcript } from "./types";

/** Entries are cut as far as this length, and only then are spans left out. */
const BRIEF_ENTRY_LENGTH = 160;
/** Errors and the span in focus keep this many times more. */
const EMPHASIS = 4;
/** The share of an outline that errors may take, so that a trace full of them keeps its start and end. */
const ERROR_SHARE = 0.6;
const GAP_LINE_LENGTH = 90;

interface Block {
  trace: TraceTranscript;
  step: Step;
  isKey: boolean;
}

/** The transcript whole if it fits in `budget` characters, and otherwise an outline that says how to read on. */
export function renderWithin(transcript: Transcript, budget: number, focusSpanId?: string): string {
  const whole = renderTranscript(transcript);
  if (whole.length <= budget) return whole;
  const blocks = blocksOf(transcript, focusSpanId);
  let best = renderOutline(transcript, budget, focusSpanId);
  // Searches for the longest entries that fit, to within a tenth.
  for (let fits = BRIEF_ENTRY_LENGTH, tooLong = budget; tooLong > fits * 1.1;) {
    const length = Math.round(Math.sqrt(fits * tooLong));
    const outline = join(
      transcript,
      blocks,
      blocks.map((block) => renderBlock(block, length)),
    );
    if (outline.length > budget) tooLong = length;
    else [fits, best] = [length, outline];
  }
  return best;
}

/** Every entry in brief. Past `budget`, it keeps the span in focus, the errors, the start and the end. */
export function renderOutline(transcript: Transcript, budget: number, focusSpanId?: string): string {
  const blocks = blocksOf(transcript, focusSpanId);
  const texts = blocks.map((block) => renderBlock(block, BRIEF_ENTRY_LENGTH));
  const all = join(transcript, blocks, texts);
  if (all.length <= budget) return all;

  const kept: (string | undefined)[] = blocks.map(() => undefined);
  const gapLength = GAP_LINE_LENGTH + commandFor(transcript).length;
  const headed = new Set<TraceTranscript>();
  let room = budget - join(transcript, [], []).length - gapLength;
  const keep = (index: number, reserve: number): boolean => {
    const block = blocks[index];
    if (!block || kept[index] !== undefined) return true;
    const text = clipLines(texts[index] ?? "", budget / 6);
    const opensGap = kept[index - 1] === undefined && kept[index + 1] === undefined;
    const heading = headed.has(block.trace) ? 0 : briefHeading(block.trace).length + 1;
    const cost = text.length + 1 + heading + (opensGap ? gapLength : 0);
    if (cost > room - reserve) return false;
    room -= cost;
    kept[index] = text;
    headed.add(block.trace);
    return true;
  };

  const indexes = [...blocks.keys()];
  const fromBothEnds = (list: number[]): number[] =>
    list.map((_, turn) => list.at(turn % 2 ? -(turn + 1) / 2 : turn / 2) ?? 0);
  for (const index of indexes.filter((index) => blocks[index]?.step.spanId === focusSpanId)) keep(index, 0);
  const reserve = room * (1 - ERROR_SHARE);
  const errors = fromBothEnds(indexes.filter((index) => blocks[index]?.isKey));
  errors.every((index) => keep(index, reserve));
  // The step before an error most often holds the call that caused it.
  errors.every((index) => keep(index - 1, reserve));
  fromBothEnds(indexes).every((index) => keep(index, 0));
  return join(transcript, blocks, kept);
}

/** The steps from the first of one span to the last of another. Either end may be open. */
export function sliceTranscript(transcript: Transcript, fromSpanId?: string, toSpanId?: string): Transcript {
  const steps = transcript.traces.flatMap((trace) => trace.steps);
  const first = fromSpanId ? steps.findIndex(({ spanId }) => spanId === fromSpanId) : 0;
  const last = toSpanId ? steps.findLastIndex(({ spanId }) => spanId === toSpanId) : steps.length - 1;
  const kept = new Set(steps.slice(first, last + 1));
  const traces = transcript.traces.map((trace) => ({ ...trace, steps: trace.steps.filter((step) => kept.has(step)) }));
  return { ...transcript, traces: traces.filter((trace) => trace.steps.length > 0) };
}

function blocksOf({ traces }: Transcript, focusSpanId?: string): Block[] {
  const isKey = ({ spanId, isError, entries }: Step): boolean =>
    isError || spanId === focusSpanId || entries.some(({ kind }) => kind === "exception" || kind === "gap");
  return traces.flatMap((trace) => trace.steps.map((step) => ({ trace, step, isKey: isKey(step) })));
}

function renderBlock({ step, isKey }: Block, entryLength: number): string {
  return renderStep(step, isKey ? entryLength * EMPHASIS : entryLength);
}

function briefHeading(trace: TraceTranscript): string {
  return renderTraceHeading({ ...trace, notes: briefNotes(trace.notes) });
}

function briefNotes(notes: string[]): string[] {
  const limit = 5;
  const more = notes.length > limit ? [`${count(notes.length - limit, "more note")} left out`] : [];
  return [...notes.slice(0, limit).map((note) => clipMiddle(note, BRIEF_ENTRY_LENGTH)), ...more];
}

/** Cuts a step of very many entries between entries, so that no span text comes to stand in the first column. */
function clipLines(text: string, length: number): string {
  if (text.length <= length) return text;
  const [heading = "", ...entries] = text.split(/\n(?=\S)/);
  const fitting = (list: string[]): number => {
    let room = (length - heading.length) / 2;
    const index = list.findIndex((entry) => {
      room -= entry.length + 1;
      return room < 0;
    });
    return index < 0 ? list.length : index;
  };
  const head = entries.splice(0, fitting(entries));
  const tail = entries.splice(entries.length - Math.max(1, fitting(entries.toReversed())));
  const note = entries.length > 0 ? [`… entries left out: ${entries.length}`] : [];
  return [heading, ...head, ...note, ...tail].join("\n");
}

/** `texts` has a hole for each block that is left out. */
function join(transcript: Transcript, blocks: Block[], texts: (string | undefined)[]): string {
  const command = commandFor(transcript);
  const session = transcript.session && { ...transcript.session, notes: briefNotes(transcript.session.notes) };
  const lines = [
    transcript.unfoldedSpanId
      ? `This is an outline. Read it whole with: trace --span ${inline(transcript.unfoldedSpanId)}`
      : `This is an outline. Read any part whole with: ${command} --from SPAN_ID --to SPAN_ID`,
    ...renderSessionHeading({ ...transcript, session }),
  ];
  let skipped: Step[] = [];
  let trace: TraceTranscript | undefined;
  const closeGap = (): void => {
    if (skipped.length === 0) return;
    const errors = sumBy(skipped, ({ isError, isEnd }) => Number(isError && !isEnd));
    const what = count(skipped.length, "step") + (errors > 0 ? ` with ${count(errors, "error")}` : "");
    lines.push(
      `… ${what} left out: ${command} --from ${inline(skipped[0]?.spanId ?? "")} --to ${inline(skipped.at(-1)?.spanId ?? "")}`,
    );
    skipped = [];
  };
  for (const [index, block] of blocks.entries()) {
    const text = texts[index];
    if (text === undefined) {
      skipped.push(block.step);
      continue;
    }
    closeGap();
    if (block.trace !== trace) lines.push(briefHeading(block.trace));
    trace = block.trace;
    lines.push(text);
  }
  closeGap();
  return lines.join("\n");
}

/** A session's id is the app's own text, so it is quoted for the shell. */
function commandFor({ id }: Transcript): string {
  return `trace ${/^\w[\w.:-]*$/.test(id) ? id : `'${inline(id).replaceAll("'", "'\\''")}'`}`;
}
