import { z } from "zod";
import { accept } from "@/tests/support/cards";
import { chips } from "@/tests/support/page";
import { callPage, waitingCard } from "@/tests/support/page-actions";
import { phoenix, uniqueName } from "@/tests/support/phoenix";
import { lendModel } from "@/tests/support/phoenix-models";
import { ask, expect, test } from "@/tests/support/playwright";
import { callBash, callTool, Gate, type ModelRequest, ScriptedModel } from "@/tests/support/scripted-model";

const TICKETS = {
  "I was charged twice": "billing",
  "Where is my invoice?": "billing",
  "The app crashes on start": "bug",
  "Export gives an empty file": "bug",
  "Search finds nothing": "bug",
  "I want a refund": "billing",
  "Please add a dark mode": "idea",
  "Could it sync with my calendar?": "idea",
};

/** The app's model: it knows every ticket, but chats unless it is told to give one word. */
function triage({ system, lastText }: ModelRequest): string {
  const team = TICKETS[lastText as keyof typeof TICKETS];
  return system.includes("one word") || lastText.includes("twice") ? team : `Sure! That sounds like ${team}.`;
}

test("from an empty playground to a measured, improved and saved prompt", async ({ ready, model }) => {
  test.slow();
  const inPhoenix = await ScriptedModel.start();
  const provider = await lendModel(inPhoenix.url);
  const firstRun = new Gate();
  inPhoenix.always(async (request) => {
    await firstRun.pass();
    return triage(request);
  });
  const name = uniqueName("triage");
  const examples = Object.entries(TICKETS).map(([ticket, team]) => ({ input: { ticket }, output: { team } }));
  const inputs = { actual: "output.messages[0].content", expected: "reference.team" };
  const experiments: string[] = [];
  const waitForRun = ({ lastText }: ModelRequest) => {
    experiments.push(/instance \d+ experiment: "(.*)"/.exec(lastText)?.[1] ?? lastText);
    return callTool("wait", { experiments: experiments.slice(-1) });
  };
  const messages = [
    { role: "system", content: "Sort the ticket into billing, bug or idea." },
    { role: "user", content: "{{ticket}}" },
  ];
  const script = {
    skill: callTool("load_skill", { name: "playground" }),
    ask: callTool("ask_user", {
      questions: [{ question: "What is it for?", choices: ["Sorting tickets", "Replies"] }],
    }),
    write: callPage(["edit_prompt", { messages, model: `${provider.name}:scripted` }]),
    dataset: callBash(`propose dataset '${JSON.stringify({ name, examples })}'`),
    evaluator: callBash(
      `propose evaluator-attach '${JSON.stringify({ dataset: name, evaluator: "exact_match", inputs })}'`,
    ),
    run: callPage(["load_dataset", { dataset: name }], ["run", { name: "first draft" }]),
    wait: waitForRun,
    results: () => callBash(`experiments runs ${experiments[0]}`),
    improve: callPage(
      ["edit_prompt", { edits: [{ old: "idea.", new: "idea. Answer in one word." }] }],
      ["run", { name: "one word" }],
    ),
    waitAgain: waitForRun,
    compare: () => callBash(`experiments compare ${experiments.join(" ")}`),
    save: () => callPage(["save_prompt", { name, description: "Answers in one word" }], ["compare", { experiments }]),
  };
  model.queue(...Object.values(script), "Saved the better prompt.");
  const resultOf = async (step: keyof typeof script) =>
    (await model.request(Object.keys(script).indexOf(step) + 1)).lastText;

  const { page, panel } = await ready("/playground");
  const approve = (title: string) => accept(waitingCard(panel, title));
  await expect(chips(panel).filter({ hasText: /playground/i })).toBeVisible();
  await ask(panel, "Help me write a prompt");
  await panel.getByRole("radio", { name: "Sorting tickets" }).check();
  await panel.getByRole("button", { name: "Answer", exact: true }).click();
  expect(await resultOf("ask")).toContain("Sorting tickets");

  for (const title of ["Edit the playground", "Create dataset", "exact_match", "Load dataset"]) await approve(title);
  await expect(waitingCard(panel, "Run the playground")).toContainText("8 model calls");
  await approve("Run the playground");
  await firstRun.reached;
  await resultOf("run");
  firstRun.release();
  expect(await resultOf("wait")).toMatch(/exact_match\D+0\.1[23]/);
  expect(await resultOf("results")).toContain("Sure! That sounds like bug.");

  for (const title of ["Edit the playground", "Run the playground"]) await approve(title);
  expect(await resultOf("waitAgain")).toMatch(/exact_match\D+1\b/);
  expect(await resultOf("compare")).toMatch(/B is better.*7 better, 0 worse/s);

  await approve(`Create prompt "${name}"`);
  await expect(panel.getByText("Saved the better prompt.")).toBeVisible();
  expect(await resultOf("save")).toContain("View: compare-experiments");
  await expect(page.getByText("Sure! That sounds like bug.").first()).toBeVisible();
  const saved = await phoenix.rest(z.any(), `/v1/prompts/${name}/latest`);
  expect(JSON.stringify(saved.data.template)).toContain("Answer in one word.");
  expect(inPhoenix.requests).toHaveLength(16);
  await provider.remove();
  await inPhoenix.close();
});
