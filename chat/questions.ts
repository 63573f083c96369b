import { generateId } from "ai";
import { unlessAborted } from "@/lib/abort";
import type { Answers, QuestionItem } from "@/tools/tool";
import type { ChatState } from "./chat-state";

export type Ask = (items: QuestionItem[]) => Promise<Answers>;

/** The questions that a chat has open. */
export class Questions {
  readonly #waiting = new Map<string, (answers: Answers) => void>();

  constructor(private readonly state: ChatState) {}

  async ask(items: QuestionItem[], signal: AbortSignal): Promise<Answers> {
    const { state } = this;
    const id = generateId();
    const answered = new Promise<Answers>((resolve) => this.#waiting.set(id, resolve));
    state.update({
      questions: [...state.record.questions, { id, items }],
      activity: state.record.activity === "working" ? "waiting" : state.record.activity,
      unseen: !state.isWatched,
    });
    try {
      await state.save();
      return await unlessAborted(answered, signal);
    } finally {
      this.#waiting.delete(id);
      const questions = state.record.questions.filter((question) => question.id !== id);
      const goesOn = questions.length === 0 && state.record.activity === "waiting";
      state.update({ questions, activity: goesOn ? "working" : state.record.activity });
    }
  }

  /** A second answer, from a double click or another view, is ignored. */
  answer(questionId: string, answers: Answers): void {
    this.#waiting.get(questionId)?.(answers);
  }
}
