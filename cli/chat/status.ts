import chalk from "chalk";
import type { Usage } from "@/agent/protocol";
import { contextUse, shortCount } from "@/chat/usage";
import { summarize } from "@/jobs/scan/summary";
import type { TerminalChat } from "./terminal-chat";
import { brief, marked } from "./text";

const QUEUED_SHOWN = 3;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const SPINNER_FRAME_MS = 120;

/** What is going on, if it is something that the user waits for. */
export function workOf({ session: { record, messages }, isRunningCommand, prompt }: TerminalChat): string | undefined {
  if (record.activity === "compacting") return "Compacting";
  if (record.activity === "working")
    return messages.at(-1)?.parts.at(-1)?.type === "reasoning" ? "Thinking" : "Working";
  return isRunningCommand && !prompt ? "Working" : undefined;
}

/** Between the transcript and the composer: scans, the turn, and the queue. */
export function activityLines(chat: TerminalChat, width: number): string[] {
  const { engine, record, requests, isBusyElsewhere } = chat.session;
  const work = workOf(chat);
  const spinner = SPINNER[Math.floor(Date.now() / SPINNER_FRAME_MS) % SPINNER.length];
  const isHeldBack = requests.prompt && !chat.prompt && chat.composer.field.text;
  const more = record.queue.length - QUEUED_SHOWN;
  return [
    ...engine.scans.running().flatMap((scan) => marked("  Scan ", summarize(scan), width, chalk.cyan)),
    ...(work ? [`${chalk.cyan(spinner)} ${chalk.dim(`${work} · Ctrl+C stops`)}`] : []),
    ...(isBusyElsewhere ? marked("", "At work in another browser or terminal", width, chalk.yellow) : []),
    ...(isHeldBack ? marked("", "Perch waits for you. Send or erase your message first.", width, chalk.yellow) : []),
    ...record.queue.slice(0, QUEUED_SHOWN).map(({ input }) => chalk.dim(brief(`Queued: ${input.text}`, width))),
    ...(more > 0 ? [chalk.dim(`… and ${more} more`)] : []),
  ];
}

function cacheUse({ cacheRead, cacheWrite }: Usage): string {
  const uses = [cacheRead && `${shortCount(cacheRead)} read`, cacheWrite && `${shortCount(cacheWrite)} written`];
  return `Cache ${uses.filter(Boolean).join(", ") || "unused"}`;
}

/** The model, the context's size, the last step's use of the cache, and the modes that are on. */
export function statusLines(
  { session: { record, messages }, setup, isLeaving }: TerminalChat,
  width: number,
): string[] {
  if (isLeaving) return [chalk.yellow("Press Ctrl+C again to leave")];
  const model = record.model ?? setup.model;
  const { label, usage } = contextUse(messages, model) ?? {};
  const facts = [
    model.name,
    label,
    usage && cacheUse(usage),
    record.temporary && "temporary",
    record.webSearch && "web",
    record.bypass && "edits bypassed",
  ];
  const lines: string[] = [];
  for (const fact of facts.flatMap((text) => (text ? brief(text, width) : []))) {
    const joined = `${lines.at(-1)} · ${fact}`;
    if (lines.length > 0 && joined.length <= width) lines[lines.length - 1] = joined;
    else lines.push(fact);
  }
  return lines.map((line) => chalk.dim(line));
}
