import { z } from "zod";
import { chips } from "@/tests/support/page";
import { type Project, phoenix } from "@/tests/support/phoenix";
import type { ScriptedModel } from "@/tests/support/scripted-model";
import { shownIn, tokensIn } from "./endpoint";
import type { Side, Visit } from "./sides";
import { takeTurn } from "./turns";

async function firstRequest(visit: Visit, model: ScriptedModel, question: string): Promise<string> {
  return (await takeTurn(visit, model, { question })).map(shownIn).join();
}

/** The whole first request, on a page that shows no data. */
export async function tokensWithNoContent(side: Side, model: ScriptedModel): Promise<number> {
  await using visit = await side.visit("/settings/general");
  return tokensIn(await firstRequest(visit, model, "Hello"));
}

/** Perch's first request on each trace's page, where it holds the transcript. PXI's holds only the trace's id. */
export async function tokensOnTraces(
  perch: Side,
  model: ScriptedModel,
  project: Project,
  limit: number,
): Promise<number[]> {
  const { data: roots } = await phoenix.rest(
    z.object({ data: z.array(z.object({ context: z.object({ trace_id: z.string() }) })) }),
    `/v1/projects/${project.id}/spans`,
    { query: { parent_id: "null", limit } },
  );
  await using visit = await perch.visit(`${project.path}/spans`);
  const tokens: number[] = [];
  for (const { trace_id: id } of roots.map(({ context }) => context)) {
    await visit.newChat();
    const url = `${project.path}/traces/${id}`;
    await visit.page.evaluate(
      `history.pushState(history.state, "", "${url}"); dispatchEvent(new PopStateEvent("popstate"))`,
    );
    await chips(visit.view).getByText(id.slice(0, 8)).waitFor();
    const request = await firstRequest(visit, model, "Why did this fail?");
    if (!request.includes("</transcript>")) throw new Error(`The first request on trace ${id} holds no transcript.`);
    tokens.push(tokensIn(request));
  }
  return tokens;
}
