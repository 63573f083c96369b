// What a turn costs in tokens and waiting, in the side panel. Build first, then: tsx bench/turn.ts [TRACES]
import type { Page } from "@playwright/test";
import { delay, median } from "es-toolkit";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { z } from "zod";
import { messageBox } from "@/tests/support/playwright";
import { callBash, type ModelRequest, type ScriptedModel } from "@/tests/support/scripted-model";
import { withRig } from "./rig";

const TRACES = Number(process.argv[2] ?? 200);
/** Of those, the first few are typed at a person's pace, on a page that has settled, and timed. */
const TIMED = 10;
const TYPING_MS = 2_000;
const SHELL_STEPS = 5;

const inputTokens = ({ body }: ModelRequest): number => countTokens(JSON.stringify([body.tools, body.messages]));
const fixedTokens = ({ body, system }: ModelRequest): number => countTokens(JSON.stringify(body.tools) + system);
const now = (): number => performance.timeOrigin + performance.now();

/** Sends `text`, and answers with `shellSteps` commands and then text. Times are from Enter, then between requests. */
async function turn(
  panel: Page,
  model: ScriptedModel,
  text: string,
  shellSteps: number,
  typingMs: number,
): Promise<number[]> {
  const arrivals: number[] = [];
  const answer = `Answer ${model.requests.length}.`;
  model.always(() => (arrivals.push(now()) > shellSteps ? answer : callBash(`echo ${arrivals.length}`)));
  await messageBox(panel).fill(text);
  await delay(typingMs);
  await messageBox(panel).press("Enter");
  // The panel is left alone while it is timed.
  await delay(typingMs / 2);
  await panel.getByText(answer).waitFor();
  const times = [await panel.evaluate<number>("window.enterAt"), ...arrivals];
  return arrivals.map((arrival, index) => arrival - (times[index] ?? arrival));
}

await withRig(async ({ perch, model, phoenixUrl }) => {
  // These read Phoenix's address as they load.
  const { phoenix } = await import("@/tests/support/phoenix");
  const { hasRealTraces, loadTauBench, NO_REAL_TRACES } = await import("@/tests/support/real-traces");
  if (!hasRealTraces) return console.log(`Skipped. ${NO_REAL_TRACES}`);
  const project = await loadTauBench();
  const { data: roots } = await phoenix.rest(
    z.object({ data: z.array(z.object({ context: z.object({ trace_id: z.string() }) })) }),
    `/v1/projects/${project.id}/spans`,
    { query: { parent_id: "null", limit: TRACES } },
  );

  const page = await perch.openTab(phoenixUrl + project.path);
  const panel = await perch.openPanel();
  await panel.evaluate(
    `addEventListener("keydown", () => { window.enterAt = performance.timeOrigin + performance.now() }, true)`,
  );
  const firstRequests: ModelRequest[] = [];
  const times = { newChat: [] as number[], followUp: [] as number[], shellStep: [] as number[] };
  for (const [index, { context }] of roots.entries()) {
    const isTimed = index < TIMED;
    await panel.getByRole("button", { name: "New chat" }).click();
    const url = `${project.path}/traces/${context.trace_id}`;
    await page.evaluate(`history.pushState(history.state, "", "${url}"); dispatchEvent(new PopStateEvent("popstate"))`);
    await panel.getByRole("list", { name: "Context" }).getByText(context.trace_id.slice(0, 8)).waitFor();
    const first = model.requests.length;
    const newChat = await turn(panel, model, "Why did this fail?", 0, isTimed ? 2 * TYPING_MS : 0);
    firstRequests.push(await model.request(first));
    if (!isTimed) continue;
    const followUp = await turn(panel, model, "And then?", SHELL_STEPS, TYPING_MS);
    times.newChat.push(...newChat);
    times.followUp.push(...followUp.slice(0, 1));
    times.shellStep.push(...followUp.slice(1));
  }

  const tokens = firstRequests.map(inputTokens);
  console.table({
    traces: tokens.length,
    "first requests that hold the transcript": firstRequests.filter(({ text }) => text.includes("<transcript>")).length,
    "system prompt and tools, tokens": Math.max(...firstRequests.map(fixedTokens)),
    "first request, median tokens": median(tokens),
    "first request, most tokens": Math.max(...tokens),
    "Enter to request in a new chat, median ms": Math.round(median(times.newChat)),
    "Enter to request in a follow-up, median ms": Math.round(median(times.followUp)),
    "request to request across a shell step, median ms": Math.round(median(times.shellStep)),
  });
});
