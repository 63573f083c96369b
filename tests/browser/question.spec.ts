import { ask, expect, messageBox, PLAIN_PAGE, test } from "@/tests/support/playwright";
import { callBash, callTool } from "@/tests/support/scripted-model";

const questions = [
  { question: "Which failures count?", choices: ["Errors", "Low scores", "Slow"], multiple: true },
  { question: "Over what time?", choices: ["Today", "This week"] },
  { question: "What should the dataset be called?", choices: [] },
];

test("a question leaves the typist alone, waits through a reload and a restart, and is answered by keyboard @long", async ({
  ready,
  model,
  perch,
}) => {
  let { page, panel } = await ready(PLAIN_PAGE, { settings: { maxTurnTokens: 1000 } });
  const card = () => panel.getByRole("region", { name: "Question" });
  model.queue(callTool("ask_user", { questions }), callTool("ask_user", { questions }), "Going on.");
  await ask(panel, "Collect the failures");

  await expect(card()).toContainText("Which failures count?");
  await panel.keyboard.type("1 y ");
  await expect(messageBox(panel)).toHaveValue("1 y ");

  await panel.reload();
  await expect(card()).toBeVisible();
  const url = page.url();
  await perch.restart();
  await perch.openTab(url);
  panel = await perch.openPanel();
  await expect(card()).toBeVisible();
  expect(model.requests).toHaveLength(1);

  await card().getByRole("checkbox", { name: "Errors" }).focus();
  for (const key of ["Space", "Tab", "Tab", "Space", "Tab", "Tab", "ArrowDown", "Tab", "Tab"]) {
    await panel.keyboard.press(key);
  }
  await panel.keyboard.type("golden\n");
  expect((await model.request(1)).lastText).toMatch(/→ Errors; Slow\n.*\n→ This week\n.*\n→ golden/);
  await expect(messageBox(panel)).toBeFocused();

  await card().getByRole("button", { name: "Skip", disabled: false }).press("Enter");
  await expect(panel.getByText("Going on.")).toBeVisible();
  expect(model.requests[2]!.lastText).toContain("skipped");

  await test.step("a question with one choice to make is a row of buttons", async () => {
    model.queue({ ...callBash("true"), usage: { input: 2000, output: 10 } }, "Finished.");
    await ask(panel, "Spend the budget");
    await expect(card().getByRole("button")).toHaveText(["Go on", "Stop"]);
    await card().getByRole("button", { name: "Go on" }).press("Enter");
    await expect(panel.getByText("Finished.")).toBeVisible();
  });
});
