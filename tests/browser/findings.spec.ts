import type { Page } from "@playwright/test";
import { PHOENIX_VERSION } from "@/scripts/lib/install-phoenix";
import { accept, changeCard } from "@/tests/support/cards";
import { button, conversation, expectAccessible } from "@/tests/support/panel";
import { loadSpans, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { expect, messageBox, test } from "@/tests/support/playwright";
import { callBash } from "@/tests/support/scripted-model";
import { answerJob, SUPPORT_MODES, supportRun } from "@/tests/support/theme-model";

const highlighted = (page: Page) =>
  page.evaluate(() => [...CSS.highlights.values()].flatMap((ranges) => [...ranges].map(String)).join());

test("goes from the first suggestion to ranked failures, their evidence, a correction and each action", async ({
  ready,
  model,
}) => {
  // Searches begin to time out in the newer half.
  const outcomeOf = (n: number) => (n % 8 === 0 ? "refund" : n > 20 && n % 2 ? "search" : "fine");
  const runs = Array.from({ length: 40 }, (_, n) => supportRun(outcomeOf(n), 45 - n));
  const project = await loadSpans(
    uniqueName("findings"),
    runs.flatMap(({ spans }) => spans),
  );
  const span = `/redirects/spans/${runs[0]!.spans[1]!.context.span_id}`;
  const turns = [
    callBash('traces | scan "Did the app fail its user?" | themes'),
    `Mostly searches. Also [a refund failed](${span} "Card expired\n(code "E54")"), and [it was stolen](${span} "Card stolen").`,
    "Here is a draft.",
  ];
  model.always((request) => answerJob(request, SUPPORT_MODES) ?? turns.shift()!);
  const { page, panel } = await ready(`${project.path}/traces`);
  const card = panel.getByRole("region", { name: "Findings" });
  const themes = card.locator("button[aria-expanded]:not([aria-label])");

  await test.step("the card ranks the themes", async () => {
    await panel.getByRole("list", { name: "Suggested questions" }).getByRole("button").first().click();
    await expect(card).toContainText("15 findings in 40 traces read", { timeout: 90_000 });
    await expect(themes).toHaveText([/slow search1025%rose, 0% → 50%/, /tool failed513%$/]);
    expect(model.requests[0]!.text).toContain("<loaded_skill>");
  });

  await test.step("a citation is checked, and highlighted in Phoenix", async () => {
    await expect(conversation(panel)).toContainText("Also a refund failed, and it was stolenunverified.");
    await expect(panel.getByRole("img", { name: "Quote checked" })).toHaveCount(1);
    await expect(panel.locator('[title*="Card stolen"]')).toHaveCount(0);
    await panel.getByRole("link", { name: "a refund failed" }).click();
    await expect.poll(() => highlighted(page)).toContain('Card expired (code "E54');
  });

  await test.step("a finding opens its quote, and a thumb corrects the counts", async () => {
    await themes.nth(1).click();
    await card.getByRole("link", { name: 'Card expired (code "E54") <img src=x>' }).nth(1).click();
    await expect.poll(() => highlighted(page)).toContain("<img src=x");
    await button(card, "This finding is wrong").first().click();
    await button(card, "This finding is right").nth(1).click();
    await expect(card).toContainText("14 findings in 40 traces read");
    await expect(themes.nth(1)).toHaveText(/tool failed410%$/);
    await expect(card.getByRole("button", { pressed: true })).toHaveCount(2);
    await expectAccessible(panel);
  });

  await test.step("copy a brief", async () => {
    await button(card, "Copy brief").click();
    await expect(button(card, "Copied")).toBeVisible();
    await messageBox(panel).press("ControlOrMeta+V");
    await expect(messageBox(panel)).toHaveValue(/^# Refund promised after the tool failed\n.*Seen in 4 of 40 traces/s);
    await messageBox(panel).clear();
  });

  await test.step("make a dataset", async () => {
    await button(card, "Make dataset").click();
    const change = changeCard(card, "with 8 examples");
    await expect(change).toContainText("passing");
    await accept(change);
    await expect(button(change, "Undo")).toBeVisible();
  });

  await test.step("annotate, and filter Phoenix on it", async () => {
    await button(card, "Annotate").click();
    await accept(changeCard(card, "4 traces"));
    await card.getByRole("link", { name: "Show these traces in Phoenix" }).click();
    await expect(page).toHaveURL(new RegExp(`^${phoenixUrl}.*traceFilterCondition=.*refund-promised`));
    const ignoresLinkedFilter = PHOENIX_VERSION === "20.3.0";
    if (!ignoresLinkedFilter) await expect(page.getByRole("row").filter({ hasText: "All set." })).toHaveCount(4);
  });

  await test.step("draft an evaluator", async () => {
    await button(card, "Draft evaluator").click();
    await expect(conversation(panel)).toContainText("Here is a draft.");
    expect(model.requests.at(-1)!.lastText).toMatch(/Draft an evaluator for theme T\d of scan-/);
  });
});
