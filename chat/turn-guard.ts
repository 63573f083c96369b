import { getToolName } from "ai";
import { isPlainObject, omit, range } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import { resultOf, toolCallsOf } from "./messages";
import type { Ask } from "./questions";
import type { ChatMessage } from "./types";

const REPEATS_OF_A_LOOP = 3;
const LONGEST_LOOP = 4;
const GO_ON = "Go on";

async function confirmGoingOn(reason: string, ask: Ask): Promise<void> {
  const answers = await ask([{ question: `${reason} Go on?`, choices: [GO_ON, "Stop"] }]);
  if (answers?.[0]?.[0] !== GO_ON)
    throw new PerchError("interrupted", `${reason} It was stopped there; retry to go on.`);
}

/** Tokens that a turn and its sub-agents may spend before the user is asked again. */
export class TokenBudget {
  #spent = 0;
  #allowed: number;
  #asking: Promise<void> | undefined;

  constructor(private readonly allowance: number) {
    this.#allowed = allowance;
  }

  spend(tokens: number): void {
    this.#spent += tokens;
  }

  async check(ask: Ask): Promise<void> {
    if (this.#spent <= this.#allowed) return;
    this.#asking ??= confirmGoingOn(`This turn has used ${formatCount(Math.round(this.#spent))} tokens.`, ask).then(
      () => {
        this.#allowed = this.#spent + this.allowance;
        this.#asking = undefined;
      },
    );
    await this.#asking;
  }
}

/** Notices steps, or short rounds of steps, that come again with the same input and the same result. */
export class LoopWatch {
  #steps: string[] = [];

  see(step: ChatMessage): void {
    const calls = toolCallsOf(step).map((call) => [
      getToolName(call),
      isPlainObject(call.input) ? omit(call.input, ["summary"]) : call.input,
      resultOf(call),
    ]);
    this.#steps = [...this.#steps, JSON.stringify(calls)].slice(-LONGEST_LOOP * REPEATS_OF_A_LOOP);
  }

  async check(ask: Ask): Promise<void> {
    const loops = range(1, LONGEST_LOOP + 1).some((length) => {
      const tail = this.#steps.slice(-length * REPEATS_OF_A_LOOP);
      return tail.length === length * REPEATS_OF_A_LOOP && tail.every((step, index) => step === tail[index % length]);
    });
    if (!loops) return;
    await confirmGoingOn(
      `The model has repeated the same steps ${REPEATS_OF_A_LOOP} times, with the same result.`,
      ask,
    );
    this.#steps = [];
  }
}
