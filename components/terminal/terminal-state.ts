import { create } from "zustand";
import { engine } from "@/extension/hub/view-link";
import { toProblem } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import type { ShellOutput } from "@/shell/types";

const KEPT_RUNS = 50;

export interface Run {
  id: number;
  script: string;
  startedAt: number;
  /** Missing while it runs. */
  output?: ShellOutput;
}

export interface TerminalSession {
  runs: Run[];
  /** Oldest first. Clearing the screen keeps them. */
  scripts: string[];
  draft: string;
}

const NEW_SESSION: TerminalSession = { runs: [], scripts: [], draft: "" };

/** By chat id, in memory only: a session outlives a change of tab, and a temporary chat leaves nothing. */
const useSessions = create<Record<string, TerminalSession>>(() => ({}));
let lastRunId = 0;

export function useTerminalSession(chatId: string): TerminalSession {
  return useSessions((sessions) => sessions[chatId] ?? NEW_SESSION);
}

function update(chatId: string, change: (session: TerminalSession) => Partial<TerminalSession>): void {
  useSessions.setState(({ [chatId]: session = NEW_SESSION }) => ({ [chatId]: { ...session, ...change(session) } }));
}

export function setDraft(chatId: string, draft: string): void {
  update(chatId, () => ({ draft }));
}

export function clearScreen(chatId: string): void {
  update(chatId, ({ runs }) => ({ runs: runs.filter((run) => !run.output) }));
}

export async function runScript(chatId: string, script: string, page: PageContext | undefined): Promise<void> {
  update(chatId, ({ scripts }) => ({ scripts: [...scripts.filter((other) => other !== script), script], draft: "" }));
  if (script === "clear") return clearScreen(chatId);

  const id = ++lastRunId;
  update(chatId, ({ runs }) => ({ runs: [...runs, { id, script, startedAt: Date.now() }].slice(-KEPT_RUNS) }));
  const output = await engine
    .runScript(chatId, script, page)
    .catch((error: unknown): ShellOutput => ({ stdout: "", stderr: toProblem(error).message, exitCode: 1 }));
  update(chatId, ({ runs }) => ({ runs: runs.map((run) => (run.id === id ? { ...run, output } : run)) }));
}
