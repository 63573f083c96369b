import { expect } from "vitest";
import { z } from "zod";
import { loadTrace, phoenix, phoenixUrl } from "@/tests/support/phoenix";
import { callBash, callTool } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";
import { startFirefox } from "./firefox";

test("in Firefox, a new user gets an answer on a trace, approves a write and has the page filtered", {
  timeout: 300_000,
}, async ({ model }) => {
  const trace = await loadTrace();
  await using firefox = await startFirefox();
  await firefox.open(phoenixUrl + trace.path);
  await firefox.see("page", "refund_order");
  await firefox.clickToolbarButton();
  await firefox.click("Turn on for this site");
  await firefox.click("Agree and continue");
  await firefox.click("More options");
  await firefox.fill("input[type=password]", "sk-ant-test");
  await firefox.fill("input[placeholder^=https]", model.baseUrl);
  model.queue("OK", callBash(`echo [1,2] | jq add; sqlite3 :memory: "select 6 * 7"`), "The card had expired.");
  await firefox.click("Start");

  await firefox.ask("Why did this fail?");
  await firefox.see("sidebar", "The card had expired.");
  expect(model.requests[1].text).toContain("Card expired");
  expect(model.requests[2].lastText).toBe("3\n42");

  const annotation = { name: "quality", label: "bad", rows: [trace.rootId] };
  model.queue(
    callBash(`propose annotations '${JSON.stringify(annotation)}'`),
    callTool("page", {
      actions: [{ name: "filter", input: { on: "spans", condition: "status_code == 'ERROR'", last: "3h" } }],
    }),
    "Labelled and filtered.",
  );
  await firefox.ask("Label it, and show the errors");
  await firefox.click("Accept");
  await firefox.see("sidebar", "Labelled and filtered.");
  const query = { span_ids: trace.rootId };
  const stored = await phoenix.rest(z.any(), `/v1/projects/${trace.project.id}/span_annotations`, { query });
  expect(stored.data).toMatchObject([{ name: "quality", result: { label: "bad" } }]);
  expect(await firefox.inFrame("page", "return location.search")).toContain("timeRangeKey=3h");
});
