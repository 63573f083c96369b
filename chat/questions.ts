import { generateId } from "ai";
import { unlessAborted } from "@/lib/abort";
import type { Answers, QuestionItem } from "@/tools/tool";
import type { ChatState } from "./chat-state";

export type Ask = (items: QuestionItem[]) => Promise<Answers>;

/** What a chat is waiting for the user to do. */
export class Questions {
  readonly #open = new Map<string, (answers: Answers) => void>();
  #waits = 0;

  constructor(private readonly state: ChatState) {}

  async ask(items: QuestionItem[], signal: AbortSignal): Promise<Answers> {
    const { state } = this;
    const id = generateId();
    const answered = new Promise<Answers>((resolve) => this.#open.set(id, resolve));
    state.update({ questions: [...state.record.questions, { id, items }] });
    try {
      return await this.waitForUser(answered, signal);
    } finally {
      this.#open.delete(id);
      state.update({ questions: state.record.questions.filter((question) => question.id !== id) });
    }
  }

  /** A second answer, from a double click or another view, is ignored. */
  answer(questionId: string, answers: Answers): void {
    this.#open.get(questionId)?.(answers);
  }

  /** Shows and stores the turn as waiting, until `action` resolves. */
  async waitForUser<Result>(action: Promise<Result>, signal: AbortSignal): Promise<Result> {
    const { state } = this;
    this.#waits += 1;
    if (state.record.activity === "working") state.update({ activity: "waiting" });
    state.update({ unseen: !state.isWatched });
    try {
      await state.save();
      return await unlessAborted(action, signal);
    } finally {
      this.#waits -= 1;
      if (this.#waits === 0 && state.record.activity === "waiting") state.update({ activity: "working" });
    }
  }
}
