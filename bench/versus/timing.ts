import type { Project } from "@/tests/support/phoenix";
import type { ScriptedModel } from "@/tests/support/scripted-model";
import type { Side, ToolStep, Visit } from "./sides";
import { takeTurn } from "./turns";

export type Wait = "newChat" | "followUp" | "shellStep" | "pageStep" | "timeRangeStep";

export interface Sample {
  wait: Wait;
  ms: number;
}

/** Besides one that warms the page up, and is not counted. */
const CHATS_PER_VISIT = 3;
const PACE = { typingMs: 1_000, thinkingMs: 150 };

type Step = ToolStep & { wait: Wait };

function stepsOf(side: Side): Step[] {
  return [
    ...[1, 2, 3].map(
      (n): Step => ({ wait: "shellStep", call: side.shellCall(`echo $((${n} * 111))`), result: `${n * 111}` }),
    ),
    ...[1, 2].map((): Step => ({ wait: "pageStep", ...side.idlePageStep })),
    ...["30d", "7d"].map((last): Step => ({ wait: "timeRangeStep", ...side.timeRangeStep(last) })),
  ];
}

/** From Enter to the first request, and then from the end of each reply to the next request. */
async function timeTurn(visit: Visit, model: ScriptedModel, first: Wait, steps: Step[]): Promise<Sample[]> {
  const requests = await takeTurn(visit, model, { question: "Go on", calls: steps.map(({ call }) => call), ...PACE });
  const enterAt = await visit.view.evaluate<number>("window.enterAt");
  return requests.map(({ receivedAt, lastText }, index) => {
    const step = steps[index - 1];
    if (step && !lastText.includes(step.result)) throw new Error(`A ${step.wait} went wrong: ${lastText}`);
    return { wait: step?.wait ?? first, ms: receivedAt - (requests[index - 1]?.answeredAt ?? enterAt) };
  });
}

/** Times a few chats of two turns each, on the project's page. */
export async function timeVisit(side: Side, model: ScriptedModel, project: Project): Promise<Sample[]> {
  await using visit = await side.visit(`${project.path}/spans`, { unasked: true });
  await visit.view.evaluate(`addEventListener("keydown", () => { window.enterAt = Date.now() }, true)`);
  const chats: Sample[][] = [];
  while (chats.length <= CHATS_PER_VISIT) {
    await visit.newChat();
    chats.push([
      ...(await timeTurn(visit, model, "newChat", [])),
      ...(await timeTurn(visit, model, "followUp", stepsOf(side))),
    ]);
  }
  return chats.slice(1).flat();
}
