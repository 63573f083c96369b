import { megabytes } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { lookUp } from "@/phoenix/trace-lookup";
import { describeMissing, loadRecordings } from "@/phoenix/traces";
import {
  buildTranscript,
  type Recording,
  renderOutline,
  renderTranscript,
  sliceTranscript,
  type Transcript,
  unfoldSpan,
} from "@/phoenix/transcript";
import { type CommandContext, defineCommand, lines, UsageError } from "@/shell/command";
import { MAX_RESULT_BYTES } from "@/shell/limits";
import { readIds, TRACE_ID_FIELDS } from "@/shell/piped-ids";

const OUTLINE_LENGTH = 12_000;

export default defineCommand({
  summary:
    "Prints the transcript of a trace or session: each message, tool call, result and error once, under its span's id.",
  usage: "[options] [ID...]",
  flags: {
    outline: { help: "cut long texts short; of a long trace keep the errors, the start and the end" },
    from: { value: "SPAN_ID", help: "start at this span" },
    to: { value: "SPAN_ID", help: "stop after this span" },
    span: { help: "the IDs are spans: print each alone and in full, with its whole request and all attributes" },
  },
  details: `An ID is a trace id, a session id, a span id (for its trace) or a GraphQL node id of one of those.
With none, IDs are read from stdin, one a line or as JSON Lines; failing that, the page's session or trace is read.
A span's heading is: one # per level, its id, ERROR if it failed, name, model if changed, duration, input→output tokens.

  trace 4bf92f3577b34da6a3ce929d0e0e4736
  trace --span 00f067aa0ba902b7
  traces --limit 5 | trace --outline`,

  async run({ args, flags }, context) {
    const { phoenix } = context;
    const isSliced = flags.from !== undefined || flags.to !== undefined;
    const ids = await chooseIds(args, flags.span === true, context);
    if (isSliced && (flags.span || ids.length > 1)) throw new UsageError("--from and --to take one ID, and no --span.");
    const [from, to] = await hexSpanIds(phoenix, [flags.from, flags.to]);
    const spanIds = flags.span ? await lookUp(phoenix, ids, false) : undefined;

    const texts: string[] = [];
    const problems: string[] = [];
    const printed = new Set<string>();
    let length = 0;
    for await (const [id, recording] of loadRecordings(phoenix, ids, { annotations: true })) {
      const spanId = spanIds?.get(id)?.span?.spanId;
      const transcript = recording && (spanIds ? unfoldSpan(recording, spanId ?? "") : buildTranscript(recording));
      if (!transcript) {
        problems.push(`trace: ${recording ? `${id} is no span. Leave out --span to read it.` : describeMissing(id)}`);
        continue;
      }
      // Spans of one trace, piped in from `spans`, name it many times.
      if (printed.has(spanId ?? transcript.id)) continue;
      printed.add(spanId ?? transcript.id);
      const shown = isSliced ? slice(transcript, recording, from, to) : transcript;
      const text = flags.outline ? renderOutline(shown, OUTLINE_LENGTH) : renderTranscript(shown);
      texts.push(text);
      length += text.length;
      if (length <= MAX_RESULT_BYTES) continue;
      const limit = megabytes(MAX_RESULT_BYTES);
      throw new PerchError(
        "invalid",
        `The output is over ${limit}. Give fewer IDs, or use --outline, --from and --to.`,
      );
    }
    return {
      stdout: texts.map((text) => `${text}\n`).join("\n"),
      stderr: lines(problems),
      exitCode: problems.length > 0 ? 1 : 0,
    };
  },
});

async function chooseIds(
  args: string[],
  wantsSpans: boolean,
  { readStdin, page, warn }: CommandContext,
): Promise<string[]> {
  if (args.length > 0 && args.join() !== "-") return args;
  const piped = readIds(await readStdin(), wantsSpans ? ["span_id", "spanId", "id"] : TRACE_ID_FIELDS);
  if (piped.length > 0 || args.length > 0) return piped;
  const types = wantsSpans ? ["span"] : ["session", "trace", "span"];
  const object = page?.objects.find(({ type }) => types.includes(type));
  if (!object)
    throw new UsageError(`no ID was given or piped in, and the page shows no ${types.slice(0, 2).join(" or ")}.`);
  // A pipe that came up empty looks the same as no pipe.
  warn(`no ID was given or piped in, so this is the page's ${object.type}.`);
  return [object.id];
}

async function hexSpanIds(phoenix: PhoenixClient, ids: (string | undefined)[]): Promise<(string | undefined)[]> {
  const targets = await lookUp(
    phoenix,
    ids.filter((id) => id !== undefined),
    false,
  );
  return ids.map((id) => id && (targets.get(id)?.span?.spanId ?? id));
}

function slice(transcript: Transcript, recording: Recording, from?: string, to?: string): Transcript {
  for (const id of [from, to]) {
    if (!id || transcript.traces.some(({ steps }) => steps.some(({ spanId }) => spanId === id))) continue;
    const reason = unfoldSpan(recording, id)
      ? `is folded away in ${transcript.id}. Read it with: trace --span ${id}`
      : `is not in ${transcript.id}.`;
    throw new PerchError("not-found", `Span ${id} ${reason}`);
  }
  const sliced = sliceTranscript(transcript, from, to);
  if (sliced.traces.length > 0) return sliced;
  throw new UsageError(`span ${to} comes before span ${from}. Swap --from and --to.`);
}
