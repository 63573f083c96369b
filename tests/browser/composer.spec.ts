import { readFile } from "node:fs/promises";
import { createDataset, loadTrace, uniqueName } from "@/tests/support/phoenix";
import { ask, expect, messageBox, test } from "@/tests/support/playwright";
import { callBash, Gate } from "@/tests/support/scripted-model";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const TALL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAB9BAQAAAACpoB9vAAAAJklEQVR42u3BAQ0AAADCoPdP7ewBFAAAAAAAAAAAAAAAAAAAANwAPoIAAWUOw+YAAAAASUVORK5CYII=";

const file = (name: string, mimeType: string, content: string | Buffer) => ({
  name,
  mimeType,
  buffer: Buffer.from(content),
});

test("sends only the context that is left, with mentions, a skill and attachments", async ({ ready, model }) => {
  const trace = await loadTrace();
  const name = `Golden set ${uniqueName("eu")}`;
  const dataset = await createDataset(name, [{ input: { question: "Hi" } }]);
  const skills = [{ name: "triage", description: "Sorts failures", instructions: "Rank causes by count.", files: {} }];
  const { panel } = await ready(trace.path, { settings: { skills } });
  const box = messageBox(panel);
  const button = (name: string | RegExp) => panel.getByRole("button", { name, exact: true });

  await test.step("a removed chip's content stays out of the request until it is restored", async () => {
    await button(/^Remove Trace/).click();
    await expect(box).toBeFocused();
    model.queue("First.", "Second.");
    await ask(panel, "Hello");
    await expect(panel.getByText("First.")).toBeVisible();
    expect(model.requests[0]!.text).toContain(trace.project.name);
    expect(model.requests[0]!.text).not.toContain(trace.traceId);
    expect(model.requests[0]!.text).not.toContain("A-1042");

    await button("New chat").click();
    await button("Restore 1").click();
    await panel.getByRole("list", { name: "Suggested questions" }).getByRole("button").first().click();
    await expect(panel.getByText("Second.")).toBeVisible();
    expect(model.requests[1]!.text).toContain("A-1042");
  });

  await test.step("/ and @ complete from the keyboard, and Enter during composition does not send", async () => {
    await box.pressSequentially("/tri");
    await expect(panel.getByRole("option", { selected: true })).toContainText("/triage");
    await box.press("Tab");
    await panel.keyboard.insertText(`@${name.toLowerCase().slice(0, -1)}`);
    await expect(panel.getByRole("option")).toHaveText(`@${name} dataset`);
    await box.press("Enter");
    await box.press("Shift+Enter");
    await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await expect(box).toHaveValue(`/triage @${name} \n`);
    model.queue("Third.");
    await box.press("Enter");
    await expect(panel.getByText("Third.")).toBeVisible();
    expect(model.requests[2]!.text).toContain("Rank causes by count.");
    expect(model.requests[2]!.text).toContain(dataset.id);
  });

  await test.step("files reach the workspace, and of them only images reach the model", async () => {
    const csv = "city,secret\nZürich,s3cr3t\n";
    await panel
      .locator("input[type=file]")
      .setInputFiles([
        file("rows.csv", "text/csv", csv),
        file("book.xlsx", "application/zip", Buffer.from([0x50, 0x4b, 0xff, 0xfe])),
        file("huge.png", "image/png", Buffer.alloc(4 * 2 ** 20)),
        file("tall.png", "image/png", Buffer.from(TALL, "base64")),
        file("pixel.png", "image/png", Buffer.from(PIXEL, "base64")),
      ]);
    await expect(panel.getByRole("alert")).toContainText(/book.xlsx was not attached.*huge.png .*4 MB.*3.5 MB/s);
    await expect(panel.getByRole("alert")).toContainText("tall.png was not attached: a side is 8001 pixels");
    await box.evaluate((field) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "long log line\n".repeat(1000));
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["{}"], "dropped.json"));
      field.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    });
    await button("Remove dropped.json").click();
    await expect(button("Remove pasted.txt")).toBeVisible();

    model.queue(callBash("ls attachments; wc -l < attachments/pasted.txt"), "Fourth.");
    await ask(panel, "Look at these");
    await expect(panel.getByText("Fourth.")).toBeVisible();
    const sent = JSON.stringify(model.requests[3]!.body);
    expect(sent).toContain(PIXEL);
    expect(sent).not.toMatch(/s3cr3t|long log line/);
    expect(model.requests[4]!.lastText).toMatch(/pasted.txt\npixel.png\nrows.csv\n\s*1000/);

    await button("Files").click();
    const saving = panel.waitForEvent("download");
    await panel.getByRole("menuitem", { name: /rows.csv/ }).click();
    expect(await readFile(await (await saving).path(), "utf8")).toBe(csv);
  });
});

test("queues messages during a turn, and never loses typed text @long", async ({ ready, model, perch }) => {
  let { page, panel } = await ready();
  const button = (name: string | RegExp) => panel.getByRole("button", { name, exact: true });

  await test.step("a message typed during a turn waits its turn, unless it is removed", async () => {
    const gate = new Gate();
    model.queue({ text: "First.", hold: gate }, "Second.");
    await ask(panel, "One");
    await gate.reached;
    await ask(panel, "Never mind");
    await ask(panel, "Two");
    await messageBox(panel).pressSequentially("half a thought");
    await expect(panel.getByRole("list", { name: "Queued messages" }).getByRole("listitem")).toHaveCount(2);
    await expect(button("Stop")).toBeVisible();
    await button("Remove queued message Never mind").click();
    gate.release();
    await expect(panel.getByText("Second.")).toBeVisible();
    expect(model.requests[1]!.lastText).toContain("Two");
    expect(model.requests[1]!.text).not.toContain("Never mind");
    await expect(messageBox(panel)).toHaveValue("half a thought");
  });

  await test.step("a draft outlasts a closed panel, a switch of chat and a restart", async () => {
    await messageBox(panel).pressSequentially(", typed last");
    await perch.closePanel();
    panel = await perch.openPanel();
    await expect(messageBox(panel)).toHaveValue("half a thought, typed last");

    await button("New chat").click();
    await expect(messageBox(panel)).toHaveValue("");
    await button("History").click();
    await panel.getByRole("region", { name: "History" }).getByText("Scripted title").click();
    await expect(messageBox(panel)).toHaveValue("half a thought, typed last");

    const url = page.url();
    await perch.restart();
    page = await perch.openTab(url);
    panel = await perch.openPanel();
    await expect(messageBox(panel)).toHaveValue("half a thought, typed last");
  });

  await test.step("what is typed while the panel starts reaches the box", async () => {
    await messageBox(panel).fill("");
    await panel.addInitScript(
      `document.addEventListener("focusin", () => document.execCommand("insertText", false, "Early"), { once: true })`,
    );
    await panel.reload();
    await expect(messageBox(panel)).toHaveValue(/Early$/);
    await expect(panel.locator("#early-input")).toHaveCount(0);
  });

  await test.step("the picked model answers, and becomes the default", async () => {
    await expect(button("Web search")).toBeDisabled();
    await button("Model: scripted").click();
    await panel.getByRole("menuitem", { name: "Another model…" }).click();
    await panel
      .getByRole("dialog")
      .getByLabel(/^Model/)
      .fill("larger");
    await panel.keyboard.press("Enter");
    await expect(button("Model: larger")).toBeVisible();
    model.queue("Third.");
    await messageBox(panel).press("Enter");
    expect((await model.request(2)).body.model).toBe("larger");
  });

  await test.step("/new starts a chat without asking the model", async () => {
    await expect(panel.getByText("Third.")).toBeVisible();
    await ask(panel, "/new");
    await expect(panel.getByRole("list", { name: "Suggested questions" })).toBeVisible();
    await expect(messageBox(panel)).toHaveValue("");
    expect(model.requests).toHaveLength(3);
    await expect(button("Model: larger")).toBeVisible();
  });
});
