import { uniq } from "es-toolkit";
import { z } from "zod";
import { groupFindings } from "@/jobs/themes/group";
import { findEarlierRun, loadSummary, readGrouping } from "@/jobs/themes/load";
import { membersOf, pickedBy } from "@/jobs/themes/members";
import { labelOf } from "@/jobs/themes/prompts";
import { brief, report } from "@/jobs/themes/report";
import { reviewedRows, themeRows } from "@/jobs/themes/rows";
import { type Summary, type ThemeSummary, themesToShow } from "@/jobs/themes/summary";
import { GROUPING } from "@/jobs/themes/types";
import { PerchError } from "@/lib/problem";
import { parseJsonObject } from "@/shell/arguments";
import { type CommandContext, defineCommand, jsonLines, lines, UsageError } from "@/shell/command";

const id = z.string().optional();
const lineSchema = z.object({ scan: z.string(), trace_id: id, session_id: id, run_id: id });

interface Source {
  scanId: string;
  pipedIds?: string[];
}

async function readPipe({ readStdin }: CommandContext): Promise<Source | undefined> {
  const texts = (await readStdin()).split("\n").filter((line) => line.trim());
  const rows = texts.map((text, index) => {
    const row = lineSchema.safeParse(parseJsonObject(`line ${index + 1} (jq needs -c)`, text)).data;
    if (!row) throw new UsageError(`line ${index + 1} names no scan. Pipe in the lines of scan whole, or give its id.`);
    return row;
  });
  const [scanId, another] = uniq(rows.map(({ scan }) => scan));
  if (!scanId) return undefined;
  if (another) throw new UsageError(`the lines come from ${scanId} and ${another}. Group one scan at a time.`);
  return { scanId, pipedIds: rows.flatMap((row) => row.session_id ?? row.run_id ?? row.trace_id ?? []) };
}

async function group({ scanId, pipedIds }: Source, { host }: CommandContext): Promise<Summary> {
  const results = await host.readScan(scanId);
  const { scan } = results;
  const stored = await readGrouping(host, scan.id);
  const themes = stored?.themes ?? (await findEarlierRun(host, scan))?.grouping.themes ?? [];
  const picked = pipedIds ? pickedBy(results, pipedIds) : stored?.picked;
  await groupFindings({
    scan,
    members: membersOf(results, picked),
    start: { themes, placed: stored?.placed ?? [], picked },
    ask: (system, text) => host.askScanModel(scan.id, system, text),
    save: (grouping) => host.saveScanExtra(scan.id, GROUPING, grouping),
  });
  const summary = await loadSummary(host, scan.id);
  if (!summary) throw new PerchError("storage", `the themes of ${scan.id} were not stored. Run themes again.`);
  return summary;
}

function findTheme(summary: Summary, typed: string): ThemeSummary {
  const wanted = labelOf(typed);
  const theme = summary.themes.find(({ number, label }) => [`t${number}`, `${number}`, label].includes(wanted));
  if (theme) return theme;
  const known = themesToShow(summary).map(({ number, name }) => `T${number} ${name}`);
  throw new UsageError(`${summary.scan.id} has no theme "${typed}". It has: ${known.join("; ") || "none"}.`);
}

export default defineCommand({
  summary: "Groups a scan's findings into named failure modes, with counts, trend and examples.",
  usage: "[SCAN_ID] [options]",
  flags: {
    theme: { value: "T1", help: "Print this theme's findings as JSON Lines. A number or a name" },
    passing: { help: "With --theme: add as many that passed" },
    reviewed: { help: "With --theme: only what the user has confirmed (label fail) or overruled (pass)" },
    brief: { help: "With --theme: print a bug report in markdown" },
  },
  details: `The scan is an id, a saved scan's name, or its lines on stdin. Each "yes" is a finding; of labels, scores and
texts, every answer, unless the pipe filters them. Themes are stored with the scan, so a second call asks no model,
and a saved scan keeps them from run to run.

A line of --theme: {trace_id, span_id (the root), label (the theme's, or "pass"), explanation, quotes, labelled_by}

  traces | scan "Did the agent fail the user?" | themes
  scan --results ID | jq -c 'select(.answer < 0.5 and .unread == null)' | themes
  themes ID --theme T1 --passing`,
  async run({ args: [scanId, extra], flags }, context) {
    if (extra !== undefined) throw new UsageError(`"${extra}" is one argument too many. Name a theme with --theme.`);
    const [form, another] = (["passing", "reviewed", "brief"] as const).filter((name) => flags[name]);
    if (another) throw new UsageError(`give --${form} or --${another}, not both.`);
    if (form && flags.theme === undefined) throw new UsageError(`--${form} needs a theme, such as --theme T1.`);

    const source = scanId && scanId !== "-" ? { scanId } : await readPipe(context);
    // A saved scan prints nothing on a quiet day, which must not fail a scheduled job.
    if (!source)
      return { stderr: "themes: no findings were piped in. For an earlier scan, give its id from scan --list.\n" };
    const summary = await group(source, context);
    if (flags.theme === undefined) {
      await context.host.showFindings(summary.scan.id);
      return lines(report(summary));
    }
    const theme = findTheme(summary, flags.theme);
    if (form === "brief") return brief(summary, theme);
    return jsonLines(
      form === "reviewed" ? reviewedRows(summary, theme) : themeRows(summary, theme, form === "passing"),
    );
  },
});
