import { storedSpans, traceAnnotations } from "@/tests/support/own-traces";
import { askUntil, button, expectAccessible } from "@/tests/support/panel";
import { phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { expect, test } from "@/tests/support/playwright";

test("tracing is turned on in settings, an answer is rated, and a failed export shows @long", async ({
  perch,
  ready,
  model,
  phoenixProxy,
}) => {
  const project = uniqueName("own-traces");
  const key = "key-of-the-collector";
  const { page, panel } = await ready();
  await perch.allowWhenAsked(phoenixProxy.url);
  model.queue("Unrecorded.", "Recorded.");
  await askUntil(panel, "One", "Unrecorded.");
  await expect(button(panel, "Good answer")).toBeHidden();

  const settings = await perch.openTab(perch.extensionUrl("options.html"));
  const tracing = settings.getByRole("region", { name: "Tracing" });
  const exporting = tracing.getByRole("switch", { name: "Export traces" });
  await tracing.getByRole("switch", { name: "Record chats" }).click();
  await tracing.getByLabel("Project").fill(project);
  await expect(exporting).toBeDisabled();
  await tracing.getByLabel("URL").fill(phoenixProxy.url);
  await tracing.getByLabel("Token").fill(key);
  await button(tracing, "Save collector").click();
  await exporting.click();
  const privacy = settings.getByRole("region", { name: "Privacy" });
  await expect(privacy).toContainText(`the project ${project} in your Phoenix`);
  await expect(privacy).toContainText(`Your trace collector, ${phoenixProxy.url}/v1/traces`);
  await settings.close();

  phoenixProxy.intercept = () => ({ status: 401, body: "Expired" });
  await page.bringToFront();
  await askUntil(panel, `Two ${key}`, "Recorded.");
  await expect(panel.getByText("The trace was not exported.")).toContainText("HTTP 401 (Expired)");
  expect(phoenixProxy.requests).toMatchObject([{ path: "/v1/traces", headers: { authorization: `Bearer ${key}` } }]);

  const [turn] = await storedSpans(project, 2);
  expect(turn!.attributes).toMatchObject({ "input.value": "Two [key]", "output.value": "Recorded." });
  const traceId = turn!.context.trace_id;
  await button(panel, "Bad answer").click();
  await expect.poll(() => traceAnnotations(traceId)).toMatchObject([{ name: "user_feedback", label: "negative" }]);
  await expect(button(panel, "Bad answer")).toHaveAttribute("aria-pressed", "true");
  await expectAccessible(panel);
  await button(panel, "Open this answer's trace").click();
  await expect(page).toHaveURL(new RegExp(`^${phoenixUrl}/projects/.*${traceId}`));
});
