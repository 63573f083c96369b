import { once } from "es-toolkit";
import { describeMessage } from "@/chat/messages";
import { PerchError } from "@/lib/problem";
import type { World } from "./data/world";
import { openEngineChat, type Subject } from "./engine-chat";
import type { Spent } from "./spending";
import { grade } from "./task";
import type { NamedTask } from "./tasks";
import { converse } from "./user";

const CALL_LENGTH = 4000;

export interface Result extends Spent {
  id: string;
  category: string;
  /** Absent if it passed. */
  failure?: string;
  answer: string;
  /** Each message, with its tool calls and their results. */
  transcript: string[];
}

/** Rejects if the model is not set up, as every other task would then fail too. */
export async function runTask(
  { id, category, prepare }: NamedTask,
  world: World,
  subject: Subject,
  timeoutMs: number,
  cleanup: AsyncDisposableStack,
): Promise<Result> {
  const scenario = await prepare(world);
  const open = scenario.drivesPage ? (await import("./panel-chat")).openPanelChat : openEngineChat;
  const chat = await open(subject, scenario.page);
  const close = once(chat.close);
  cleanup.defer(close);
  const { problem, ...outcome } = await converse(chat, scenario, timeoutMs);
  const transcript = (await chat.view()).messages.map(
    (message) => `${message.role}: ${describeMessage(message, CALL_LENGTH)}`,
  );
  await close();
  if (problem?.kind === "model-setup") throw new PerchError(problem.kind, problem.message);
  const failure = problem ? `Did not finish: ${problem.message}` : await grade(scenario, outcome);
  return { id, category, failure, ...(await chat.spent()), answer: outcome.answer, transcript };
}
