import { askUntil, button, conversation, expectClipboard } from "@/tests/support/panel";
import { failedRefund, llmSpan, loadTrace, phoenixUrl, spanNodeId } from "@/tests/support/phoenix";
import { ask, expect, messageBox, test } from "@/tests/support/playwright";
import { callBash, callTool, Gate } from "@/tests/support/scripted-model";
import { longChat, storeChats } from "@/tests/support/stored-chats";

test("on a trace, one request answers why it failed, and the answer's link opens the span with no reload", async ({
  ready,
  model,
  perch,
  phoenixProxy,
}) => {
  const photo = llmSpan(`Is this my card? data:image/png;base64,${"iVBORw0KGgo+".repeat(112_000)}`, "It is.");
  const trace = await loadTrace({ ...failedRefund, children: [...failedRefund.children!, photo] });
  const spanId = trace.spans.find(({ name }) => name === "refund_order")!.context.span_id;
  const answer = [
    `The refund failed in [the tool call](/redirects/spans/${spanId}), yet the agent reported success.`,
    `![chart](${phoenixProxy.url}/a.png) <img src="${phoenixProxy.url}/b.png"> <b>raw</b>`,
    `Read [the guide](${phoenixProxy.url}/guide) or [write](mailto:a@b.example).`,
    `| ${"wide column | ".repeat(8)}\n|${"---|".repeat(8)}\n|${" 1 |".repeat(8)}`,
    "```sh\ntrace --help\n```",
    "That is all.",
  ].join("\n\n");
  const midway = new Gate();
  model.queue({ text: answer, holdMidway: midway, usage: { input: 4200, output: 100 } });
  const { page, panel } = await ready(trace.path);
  const log = conversation(panel);

  await expect(panel.getByText(trace.traceId.slice(0, 8))).toBeVisible();
  await expect(messageBox(panel)).toBeFocused();
  await ask(panel, "Why did this fail?");
  await expect(log).toContainText("The refund failed");
  await expect(log).not.toContainText("That is all.");
  midway.release();
  await expect(log).toContainText("That is all.");
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].text).toContain("Card expired");
  expect(model.requests[0].text).toContain(spanId);
  expect(model.requests[0].text).toContain("Is this my card? [image/png, 1.0 MB]");
  expect(model.requests[0].raw).not.toContain("iVBORw0KGgo");
  await expect(log.getByRole("article", { name: "Your message" })).toContainText(trace.project.name);
  await expect(panel.getByRole("heading", { name: "Scripted title" })).toBeVisible();
  await expect(button(panel, "Context 4.3K of 128K")).toBeVisible();

  await test.step("its link opens the span in place", async () => {
    await page.evaluate(() => Object.assign(window, { sameDocument: true }));
    await log.getByRole("link", { name: "the tool call" }).click();
    const nodeId = await spanNodeId(spanId);
    await expect(page).toHaveURL((url) => url.searchParams.get("selectedSpanNodeId") === nodeId);
    expect(await page.evaluate(() => "sameDocument" in window)).toBe(true);
  });

  await test.step("no image loads, HTML stays text and a wide table scrolls by itself", async () => {
    await expect(log.locator("img, b")).toHaveCount(0);
    await expect(log).toContainText("<b>raw</b>");
    await expect(log.getByRole("link", { name: "write" })).toHaveCount(0);
    expect(phoenixProxy.requests).toEqual([]);
    const overflow = (element: Element) => element.scrollWidth - element.clientWidth;
    expect(await log.getByRole("table").locator("..").evaluate(overflow)).toBeGreaterThan(0);
    expect(await log.evaluate(overflow)).toBe(0);
  });

  await test.step("code and the answer can be copied", async () => {
    await button(log, "Copy sh").click();
    await expectClipboard(panel, "trace --help");
    await button(log, "Copy answer").click();
    await expectClipboard(panel, answer);
  });

  await test.step("an outside link names its host and opens a new tab with no referrer", async () => {
    phoenixProxy.intercept = () => ({ status: 200, body: "A guide" });
    const opening = perch.context.waitForEvent("page");
    await log.getByRole("link", { name: `the guide (${new URL(phoenixProxy.url).host})` }).click();
    const guide = await opening;
    await expect(guide).toHaveURL(`${phoenixProxy.url}/guide`);
    expect(await guide.evaluate(() => [document.referrer, window.opener])).toEqual(["", null]);
    await expect(panel.getByText("Perch can't see this tab")).toBeVisible();
    await expect(messageBox(panel)).toBeEditable();
  });
});

test("each step says what it does and how it stands, through Stop and Retry", async ({ ready, model }) => {
  const { panel } = await ready();
  const log = conversation(panel);
  const step = (name: string) => log.getByRole("button", { name });

  await test.step("steps expand to their command and output", async () => {
    model.queue(
      { reasoning: "Sums are easy.", ...callTool("bash", { summary: "Add up", command: "echo $((40 + 2))" }) },
      callBash("cat missing.txt"),
      callTool("bash", { command: { not: "text" } }),
      "It is done.",
    );
    await askUntil(panel, "Add", "It is done.");
    await expect(log).not.toContainText(/Sums are easy|42/);
    await step("Reasoning").click();
    await step("Add up").click();
    await expect(log).toContainText(/Sums are easy.*echo \$\(\(40 \+ 2\)\).*42/);
    await expect(step("cat missing.txt")).toContainText("Failed");
    await expect(step("Use bash")).toContainText("Failed");
    await expect(button(log, "Copy answer")).toHaveCount(1);
  });

  await test.step("a question waits with no spinner", async () => {
    model.queue(callTool("ask_user", { questions: [{ question: "Which?", choices: ["Red", "Blue"] }] }), "Noted.");
    await ask(panel, "Choose");
    await expect(step("Asked you a question")).toContainText("Waiting for you");
    await expect(panel.getByRole("progressbar")).toHaveCount(0);
    await panel.getByRole("region", { name: "Question" }).getByRole("button", { name: "Skip" }).click();
    await expect(log).toContainText(/Which\?Skipped.*Noted\./);
  });

  await test.step("sub-agents show their progress and their answers", async () => {
    const slow = new Gate();
    const tasks = ["Quick", "Slow"].map((title) => ({ title, task: `${title} task` }));
    model.queue(callTool("delegate", { tasks }));
    model.always(({ text, messages }) => {
      if (text.includes("Choose")) return "Both are back.";
      if (text.includes("Quick task")) return "Quick finding";
      if (messages.length === 1) return callTool("bash", { summary: "Count the spans", command: "echo 1" });
      return { text: "Slow finding", hold: slow };
    });
    await ask(panel, "Split it");
    const subagents = log.getByRole("list", { name: "Sub-agents" });
    await expect(subagents).toContainText("Count the spans");
    await expect(subagents.getByRole("progressbar")).toHaveCount(1);
    await step("Quick").click();
    await expect(subagents).toContainText("Quick finding");
    slow.release();
    await expect(log).toContainText("Both are back.");
  });

  await test.step("Stop interrupts a command", async () => {
    model.queue(callBash("sleep 30"));
    await ask(panel, "Wait");
    await expect(step("sleep 30").getByRole("progressbar")).toBeVisible();
    await button(panel, "Stop").click();
    await expect(step("sleep 30")).toContainText("Interrupted");
    await expect(panel.getByRole("progressbar")).toHaveCount(0);
  });

  await test.step("a stopped answer is marked, and Retry writes it again", async () => {
    model.queue({ text: `Half of it. ${"More. ".repeat(30)}`, holdMidway: new Gate() }, "All of it.", "Once more.");
    await ask(panel, "Go on");
    await expect(log).toContainText("Half of it.");
    await button(panel, "Stop").click();
    await expect(log).toContainText("Stopped before the end");
    await button(panel, "Retry").click();
    await expect(log).toContainText("All of it.");
    await button(panel, "Retry").click();
    await expect(log).toContainText("Once more.");
    await expect(log).not.toContainText(/Half of it|All of it/);
  });

  await test.step("/compact leaves a summary that can be read", async () => {
    model.queue("The user **added** two numbers.");
    await ask(panel, "/compact now");
    await step("Summary of earlier messages").click();
    await expect(log).toContainText("The user added two numbers.");
    await expect(button(panel, "Context compacted")).toBeVisible();
  });
});

test("a long chat opens at its end, and follows a reply unless the user has scrolled up", async ({
  openPhoenix,
  perch,
  model,
}) => {
  await openPhoenix();
  await storeChats(perch.extensionPage, phoenixUrl, [{ title: "Long", messages: longChat(400) }]);
  const panel = await perch.openPanel();
  const log = conversation(panel);
  await expect(log.getByText("Answer 399")).toBeInViewport();
  expect(await log.getByRole("article").count()).toBeLessThan(40);

  await test.step("usage expands to the last step's tokens and the whole chat's", async () => {
    await button(panel, "Context 1K of 128K").click();
    await expect(panel.getByRole("table", { name: "Tokens" })).toMatchAriaSnapshot(`
      - rowgroup:
        - row "Prompt 1,000 100,000"
        - row "Uncached 200 20,000"
        - row "Cache read 700 70,000"
        - row "Cache write 100 10,000"
        - row "Completion 20 2,000"`);
    await expect(button(log, "Retry")).toBeInViewport();
  });

  const lines = (from: number) => Array.from({ length: 100 }, (_, index) => `Line ${from + index}.`).join("\n\n");
  const [first, second] = [new Gate(), new Gate()];
  model.queue(
    { text: `${lines(1)}\n\n${lines(101)}`, holdMidway: first, ...callBash("true") },
    { text: lines(201), hold: second },
  );
  await ask(panel, "Write 300 lines");
  await expect(log.getByText("Line 100.")).toBeInViewport();

  await log.hover();
  await panel.mouse.wheel(0, -1500);
  await expect(log.getByText("Line 50.")).toBeInViewport();
  await expect(button(panel, "Go to the end")).toBeVisible();
  // Hovering waits until the scroll has come to rest.
  await log.getByText("Line 50.").hover();
  const place = await log.getByText("Line 50.").boundingBox();
  first.release();
  await second.reached;
  await expect(log.getByText("Line 200.")).toBeAttached();
  expect(await log.getByText("Line 50.").boundingBox()).toEqual(place);

  // The wheel stops at the end as it was last drawn, and the step may have grown since.
  await expect(async () => {
    await panel.mouse.wheel(0, 100_000);
    await expect(log.getByRole("progressbar")).toBeInViewport({ timeout: 2_000 });
  }).toPass();
  await expect.poll(() => log.evaluate((e) => e.scrollHeight - e.scrollTop - e.clientHeight)).toBeLessThan(2);
  second.release();
  await expect(log.getByText("Line 300.")).toBeInViewport();
  await panel.setViewportSize({ width: 320, height: 500 });
  await expect(button(log, "Retry")).toBeInViewport();
});
