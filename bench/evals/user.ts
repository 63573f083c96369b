import { delay } from "es-toolkit";
import { type Change, isWaiting } from "@/changes/change";
import { textOf } from "@/chat/messages";
import type { ChatMessage, ChatRecord, Question, UserInput } from "@/chat/types";
import type { Problem } from "@/lib/problem";
import type { Answers } from "@/tools/tool";
import type { Spent } from "./spending";
import type { Outcome, Scenario, Tab } from "./task";

export interface ChatView {
  /** Absent until the first message is stored. */
  record?: ChatRecord;
  messages: ChatMessage[];
  changes: Change[];
}

/** A new chat on a task's page: in this process, or in the extension's side panel. */
export interface Chat {
  send(input: Pick<UserInput, "text" | "attachments">): Promise<void>;
  view(): Promise<ChatView>;
  answer(question: Question, answers: Answers): Promise<void>;
  decide(change: Change, accepts: boolean): Promise<void>;
  tab(): Promise<Tab>;
  spent(): Promise<Spent>;
  close(): Promise<void>;
}

const POLL_MS = 250;

const isFromModel = ({ items }: Question): boolean => items.some(({ freeText }) => freeText);

/** Of Perch's own questions, the user agrees to a scan, and stops a turn that loops or passes its budget. */
function answersTo(question: Question, reply: string | undefined): Answers {
  if (isFromModel(question)) return reply ? question.items.map(() => [reply]) : null;
  return question.items.map(({ choices }) => (choices.includes("Stop") ? ["Stop"] : choices.slice(0, 1)));
}

/** Plays the user of a scenario, until the chat rests or the time is up. */
export async function converse(
  chat: Chat,
  { request, attachments, reply, writes }: Scenario,
  timeoutMs: number,
): Promise<Outcome & { problem?: Problem }> {
  const deadline = Date.now() + timeoutMs;
  const handled = new Set<string>();
  const isNew = (key: string): boolean => !handled.has(key) && handled.add(key).has(key);
  let asked = false;
  let earlierMessages = 0;

  await chat.send({ text: request, attachments });
  for (; ; await delay(POLL_MS)) {
    const { record, messages, changes } = await chat.view();
    const last = messages.at(-1);
    const answer = last?.role === "assistant" ? textOf(last) : "";
    const end = async (problem?: Problem): ReturnType<typeof converse> => {
      return { answer, asked, proposed: changes.map(({ title }) => title), tab: await chat.tab(), problem };
    };
    if (Date.now() > deadline) return end({ kind: "interrupted", message: "The time ran out." });

    for (const question of record?.questions.filter(({ id }) => isNew(id)) ?? []) {
      asked ||= isFromModel(question) && changes.length === 0;
      await chat.answer(question, answersTo(question, reply));
    }
    for (const change of changes.filter(isWaiting))
      if (isNew(`${change.id} ${change.revision}`)) await chat.decide(change, writes === true);

    if (record?.problem) return end(record.problem);
    if (record?.activity !== "idle" || messages.length <= earlierMessages + 1) continue;
    // A question in plain words is as good as one on a card.
    if (!reply || asked || changes.length > 0 || !answer.includes("?")) return end();
    asked = true;
    earlierMessages = messages.length;
    await chat.send({ text: reply });
  }
}
