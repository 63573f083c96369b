import { accept, changeCard } from "@/tests/support/cards";
import { createDataset, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { lendModel } from "@/tests/support/phoenix-models";
import { ask, expect, PLAIN_PAGE, test } from "@/tests/support/playwright";
import { callBash, callTool, Gate } from "@/tests/support/scripted-model";

test("an experiment is priced and started, and waited for through a closed panel and a restart @long", async ({
  ready,
  perch,
  model,
}) => {
  const { name: dataset } = await createDataset(uniqueName("capitals"), [
    { input: { country: "France" } },
    { input: { country: "Peru" } },
  ]);
  const provider = await lendModel(new URL(model.baseUrl).origin);
  const messages = [{ role: "user", content: "Capital of {{country}}?" }];
  const payload = { dataset, name: "baseline", model: `${provider.name}:gpt-4o-mini`, messages };
  const gate = new Gate();
  model.always(({ toolNames, lastText }) => {
    if (toolNames.length === 0) return lastText.includes("France") ? "Paris" : { text: "Lima", hold: gate };
    if (lastText.includes("completed, 2 of 2 runs")) return "Both ran.";
    const id = /\(id (\S+)\)/.exec(lastText)?.[1];
    return id ? callTool("wait", { experiments: [id] }) : callBash(`propose experiment '${JSON.stringify(payload)}'`);
  });

  let { panel } = await ready();
  await ask(panel, "Run it.");
  const card = changeCard(panel, "baseline");
  await expect(card).toContainText(/2 model calls, about \d+ tokens, under \$0\.01/);
  await accept(card);
  await expect(panel.getByRole("progressbar", { name: "Runs of baseline" })).toHaveAttribute("aria-valuenow", "1", {
    timeout: 30_000,
  });

  await perch.closePanel();
  await perch.restart();
  await perch.openTab(phoenixUrl + PLAIN_PAGE);
  panel = await perch.openPanel();
  gate.release();
  await expect(panel.getByText("Both ran.")).toBeVisible({ timeout: 30_000 });
  await expect(panel.getByText("2 of 2 runs")).toBeVisible();
  await provider.remove();
});
