import { delay } from "es-toolkit";
import { waitFor } from "@/scripts/lib/wait";
import type { ModelRequest, ScriptedModel } from "@/tests/support/scripted-model";
import { answerWith } from "./endpoint";
import type { Call, Visit } from "./sides";

export interface Turn {
  question: string;
  /** The model makes these a step at a time, and then answers. */
  calls?: Call[];
  /** Between the question and Enter. */
  typingMs?: number;
  /** Before each of the model's replies. */
  thinkingMs?: number;
}

/** Resolves with the turn's requests once it has ended. The browser is left alone until the model has answered. */
export async function takeTurn(visit: Visit, model: ScriptedModel, turn: Turn): Promise<ModelRequest[]> {
  const { question, calls = [], typingMs = 0, thinkingMs = 0 } = turn;
  const answer = `Answer ${model.requests.length}.`;
  const requests = answerWith(model, async (step) => {
    await delay(thinkingMs);
    return { text: step < calls.length ? "" : answer, calls: calls.slice(step, step + 1) };
  });
  await visit.box.fill(question);
  await delay(typingMs);
  await visit.view.keyboard.press("Enter");
  await waitFor("the last step of the turn", () => requests[calls.length]?.answeredAt, 300_000);
  await visit.view.getByText(answer).waitFor();
  await visit.stop.waitFor({ state: "hidden" });
  return requests;
}
