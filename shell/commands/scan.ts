import { uniqBy } from "es-toolkit";
import { toRow } from "@/jobs/scan/findings";
import { isSameSavedScan } from "@/jobs/scan/saved";
import { describeChange, summarize } from "@/jobs/scan/summary";
import type { AnswerForm, Scan, ScanOrder } from "@/jobs/scan/types";
import { PerchError } from "@/lib/problem";
import { oneLine } from "@/lib/text";
import { formatCount } from "@/lib/words";
import { parseCount } from "@/shell/arguments";
import {
  type CommandContext,
  type CommandOutput,
  defineCommand,
  type FlagValues,
  jsonLines,
  lines,
  UsageError,
} from "@/shell/command";
import { readIds, TRACE_ID_FIELDS } from "@/shell/piped-ids";

const MAX_SUBJECTS = 50_000;
const MAX_QUESTION_LENGTH = 4000;
const MAX_LABELS = 50;
const LISTED_UNREAD = 3;
const SOME_UNREAD = 3;

const FLAGS = {
  labels: { value: "A,B", help: "answer with one of these, in place of yes or no" },
  score: { help: "answer with a number from 0 to 1" },
  text: { help: "answer with a short text" },
  sample: { value: "N", help: "read a random sample" },
  seed: { value: "TEXT", help: "draw another sample" },
  model: { value: "NAME", help: "use another model of the same provider" },
  save: { value: "NAME", help: "save the question under a name" },
  saved: { value: "NAME", help: "ask a saved question of the IDs that are new to it, and say what rose and fell" },
  yes: { help: "accept the cost, in `perch sh` only" },
  results: { value: "ID", help: "print a scan's findings again, at no cost" },
  resume: { value: "ID", help: "read what a scan has left, or could not read" },
  list: { help: "list this Phoenix's scans, newest first" },
} as const;

type Flags = FlagValues<typeof FLAGS>;

export default defineCommand({
  summary: "Asks a model one question of each trace, session or experiment run whose ID is piped in.",
  usage: '[options] "QUESTION"',
  flags: FLAGS,
  details: `Prints a JSON line for each: {trace_id (or session_id, run_id), answer, reason, quotes: [{span_id, text}], scan}.
Quotes are checked against their spans. One that could not be read has {unread: why} and no answer.
The counts and the scan's id go to stderr, so send the lines to a file or a pipe and print only a few.
Above a small budget the user is asked first. An answer is never paid for twice.
Exit code 3: some could not be read. Exit code 1: the scan is paused or cancelled, and the lines are partial.

  traces | scan "Did the agent break a rule of its prompt?" > found.jsonl; jq -c 'select(.answer)' found.jsonl | head -5
  traces --since 1d | scan --labels refund,booking,other "What did the user want?" > /dev/null
  traces --fields session_id | jq -r '.session_id // empty' | scan "Did the user give up?"`,

  async run({ args, flags }, context) {
    const { host } = context;
    const asked = [...args.slice(0, 1).map(() => "a question"), ...given(flags, "saved", "results", "resume", "list")];
    if (asked.length === 0) throw new UsageError("give the question, in quotes.");
    if (asked.length > 1) throw new UsageError(`give only one of ${asked.join(" and ")}.`);

    if (flags.list) return jsonLines((await host.listScans()).map(toListing));
    if (flags.results !== undefined) return report(flags.results, context);
    const scan =
      flags.resume === undefined
        ? await host.startScan(await readOrder(args, flags, context))
        : await host.continueScan(flags.resume, flags.yes === true);
    if (!scan) return { stderr: "scan: nothing is new since the last run.\n" };
    await host.awaitScan(scan.id);
    return report(scan.id, context);
  },
});

function given(flags: Flags, ...names: (keyof Flags)[]): string[] {
  return names.filter((name) => flags[name] !== undefined).map((name) => `--${name}`);
}

function readForm(flags: Flags): AnswerForm {
  const forms = given(flags, "labels", "score", "text");
  if (forms.length > 1) throw new UsageError(`give only one of ${forms.join(" and ")}.`);
  if (flags.labels === undefined) return { type: flags.score ? "score" : flags.text ? "text" : "yes-no" };
  const typed = flags.labels.split(/[,;|\n]/).map(oneLine);
  const labels = uniqBy(typed.filter(Boolean), (label) => label.toLowerCase());
  if (labels.length >= 2 && labels.length <= MAX_LABELS) return { type: "label", labels };
  throw new UsageError(`--labels takes 2 to ${MAX_LABELS} labels, with commas between them.`);
}

async function readInquiry(
  args: string[],
  flags: Flags,
  { host }: CommandContext,
): Promise<Pick<ScanOrder, "question" | "form" | "name">> {
  if (flags.saved !== undefined) {
    const [extra] = given(flags, "labels", "score", "text", "save");
    if (extra) throw new UsageError(`--saved asks the question as it was saved. Leave out ${extra}.`);
    const saved = (await host.listScans()).find(({ name }) => name === flags.saved?.trim());
    if (saved) return { question: saved.question, form: saved.form, name: saved.name };
    throw new PerchError("not-found", `no scan is saved as "${flags.saved}". See the names with: scan --list`);
  }
  if (args.length > 1) throw new UsageError("put the question in quotes, and pipe the IDs in.");
  const question = args.join().trim();
  if (!question || question.length > MAX_QUESTION_LENGTH) {
    throw new UsageError(`the question takes 1 to ${MAX_QUESTION_LENGTH} characters.`);
  }
  if (flags.save?.trim() === "") throw new UsageError("--save needs a name.");
  return { question, form: readForm(flags), name: flags.save?.trim() };
}

async function readOrder(args: string[], flags: Flags, context: CommandContext): Promise<ScanOrder> {
  const inquiry = await readInquiry(args, flags, context);
  const sample = flags.sample === undefined ? undefined : parseCount("--sample", flags.sample);
  const ids = [...new Set(readIds(await context.readStdin(), ["run_id", ...TRACE_ID_FIELDS]))];
  // A saved scan runs on a schedule, and a quiet day is no mistake.
  if (ids.length === 0 && !inquiry.name) throw new UsageError('no IDs were piped in. Try: traces | scan "QUESTION"');
  if (Math.min(ids.length, sample ?? Infinity) > MAX_SUBJECTS) {
    const over = `${formatCount(ids.length)} IDs are over the limit of ${formatCount(MAX_SUBJECTS)}`;
    throw new PerchError("invalid", `${over}. Use --sample N, or a shorter time range.`);
  }
  return { ...inquiry, ids, sample, seed: flags.seed, model: flags.model?.trim(), acceptsCost: flags.yes };
}

function toListing({ id, name, createdAt, status, question, model, total, tally }: Scan): object {
  const { read, unread, answers } = tally;
  const started = new Date(createdAt).toISOString();
  return { scan: id, name, started, status, question, model: model.name, total, read, unread, answers };
}

async function report(scanId: string, { host }: CommandContext): Promise<CommandOutput> {
  const { scan, findings } = await host.readScan(scanId);
  const unread = findings.filter((finding) => "unread" in finding);
  const isComparable = (run: Scan): boolean =>
    run.status === "done" && run.tally.read > 0 && isSameSavedScan(run, scan);
  const runs = scan.name && isComparable(scan) ? await host.listScans() : [];
  const previous = runs.find((run) => run.createdAt < scan.createdAt && isComparable(run));
  const notes = [
    summarize(scan),
    ...unread.slice(0, LISTED_UNREAD).map(({ id, unread }) => `Not read: ${id}: ${oneLine(unread)}`),
    ...(previous ? [describeChange(previous, scan)] : []),
    ...(scan.status === "paused" ? [`To go on: scan --resume ${scan.id}`] : []),
  ];
  return {
    stdout: jsonLines(findings.map((finding) => toRow(finding, scan.id))),
    stderr: lines(notes),
    exitCode: scan.status !== "done" ? 1 : unread.length > 0 ? SOME_UNREAD : 0,
  };
}
