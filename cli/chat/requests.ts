import type { Change } from "@/changes/change";
import type { ChatEngine } from "@/chat/engine";
import type { Question } from "@/chat/types";
import { hasMoreRows, ROWS_SHOWN } from "@/cli/preview-text";
import { approvalPrompt } from "./approval";
import { cardLines } from "./card";
import type { Output } from "./output";
import type { Prompt } from "./prompt";
import { answerLines, questionLines, questionPrompt } from "./question";

/** Puts to the user, one at a time, the questions and changes that a turn waits for. */
export class Requests {
  /** A new object for each thing asked, and none between an answer and its effect. */
  prompt: Prompt | undefined;
  /** What was last put, so that it is printed once. */
  #subject: string | undefined;

  constructor(
    private readonly engine: ChatEngine,
    private readonly chatId: string,
    private readonly output: Output,
    private readonly refresh: () => void,
  ) {}

  async update(question: Question | undefined, change: Change | undefined): Promise<void> {
    const subject = question?.id ?? (change && `${change.id} ${change.revision}`);
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.prompt = undefined;
    if (question) this.#ask(question, []);
    else if (change) this.#review(await this.engine.changes.readChange(change.id), ROWS_SHOWN);
  }

  #ask(question: Question, answers: string[][]): void {
    const { engine, chatId, output } = this;
    const item = question.items[answers.length];
    if (!item) {
      this.#settle(engine.answer(chatId, question.id, answers.flat().length > 0 ? answers : null));
      return;
    }
    output.print(questionLines(item, output.width()), "question");
    const prompt = questionPrompt(item, (answer = []) => {
      output.print(answerLines(answer, output.width()), "question");
      this.#ask(question, [...answers, answer]);
    });
    this.prompt = { ...prompt, followsOn: answers.length > 0 };
  }

  #review(card: Parameters<typeof cardLines>[0], rows: number): void {
    const { engine, output } = this;
    const { change, blocks } = card;
    // A change that still waits afterwards, as when Phoenix was out of reach, is put again with its note.
    const putAgain = (): void => {
      if (this.#subject === `${change.id} ${change.revision}`) this.#subject = undefined;
    };
    output.print(cardLines(card, rows, output.width()));
    const prompt = approvalPrompt(change, {
      accept: () => this.#settle(engine.changes.acceptChange(change.id, change.revision).finally(putAgain)),
      reject: (reason) => this.#settle(engine.changes.rejectChange(change.id, reason).finally(putAgain)),
      showMore: hasMoreRows(blocks, rows) ? () => this.#review(card, rows * 10) : undefined,
    });
    this.prompt = { ...prompt, followsOn: rows > ROWS_SHOWN };
  }

  #settle(effect: Promise<void>): void {
    this.prompt = undefined;
    void effect.catch(this.output.fail).then(this.refresh);
  }
}
