import { execFile } from "node:child_process";
import { mkdtempSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { ROOT } from "@/scripts/lib/programs";
import { askUntil, button, conversation, expectAccessible } from "@/tests/support/panel";
import { phoenixUrl } from "@/tests/support/phoenix";
import { ask, test as base, expect, messageBox, PLAIN_PAGE } from "@/tests/support/playwright";
import { hasPostgres, NO_POSTGRES } from "@/tests/support/postgres";
import { callBash } from "@/tests/support/scripted-model";
import { startTeam, type Team } from "@/tests/support/team";
import { PROVIDER_KEY, TOKEN } from "@/tests/support/team-server";
import { TestBrowser } from "@/tests/support/test-browser";

const PROGRAM = path.join(ROOT, ".output/cli/perch.js");

const test = base.extend<{ team: Team; second: TestBrowser }>({
  team: async ({ model }, use) => {
    const team = await startTeam(PROGRAM, model);
    await use(team);
    await team.stop();
  },
  second: async ({ scratchFolder, headless }, use) => {
    const profile = mkdtempSync(path.join(scratchFolder, "profile-"));
    const second = await new TestBrowser({ profile, headless, args: ["--disable-gpu"] }).start();
    await use(second);
    await second.context.close();
  },
});
test.skip(!hasPostgres, NO_POSTGRES);

async function openSettings(browser: TestBrowser, url: string) {
  await browser.allowWhenAsked(url);
  const page = await browser.openTab(browser.extensionUrl("options.html"));
  const section = page.getByRole("region", { name: "Team server" });
  const connect = async (key: string) => {
    await section.getByLabel("URL").fill(url);
    await section.getByLabel("Key").fill(key);
    await button(section, "Connect").click();
  };
  return { page, section, connect };
}

const expectChat = (panel: Page, text: string) => expect(conversation(panel)).toContainText(text);

test("a chat goes on in the terminal and in a second profile, survives each 409, and comes back @long", async ({
  ready,
  perch,
  second,
  team,
  model,
  scratchFolder,
}) => {
  test.slow();
  const { page, panel } = await ready();
  model.queue(callBash("echo kept > note.txt"), "Written in the panel.");
  await askUntil(panel, "Write a note", "Written in the panel.");

  const settings = await openSettings(perch, team.url);
  await settings.connect("wrong");
  await expect(settings.section.getByRole("alert")).toContainText("did not accept the token");
  await settings.connect(TOKEN);
  await expect(settings.section).toContainText("Your chats have been copied to the server");
  await expectAccessible(settings.page);
  await page.bringToFront();

  await test.step("the terminal has its history and its files", async () => {
    model.queue(callBash("cat note.txt"), ({ lastText }) => `The terminal read: ${lastText}`);
    const args = [PROGRAM, "--endpoint", phoenixUrl, "--server", team.url, "--continue", "-p", "Read it"];
    const env = { PERCH_SERVER_TOKEN: TOKEN, PERCH_STATE_DIR: path.join(scratchFolder, "state") };
    const { stdout } = await promisify(execFile)(process.execPath, args, { env });
    expect(stdout).toBe("The terminal read: kept\n");
    expect(model.requests.at(-1)?.text).toContain("Written in the panel.");
    await expectChat(panel, "The terminal read: kept");
  });

  await test.step("so has a profile with no key of its own", async () => {
    await second.turnOn(phoenixUrl);
    await second.saveSettings({ consented: true, docsSearch: false });
    const { section, connect } = await openSettings(second, team.url);
    await connect(TOKEN);
    await expect(section).toContainText("Connected");
    await second.openTab(phoenixUrl + PLAIN_PAGE);
    const other = await second.openPanel();
    await expectChat(other, "The terminal read: kept");
    model.queue("Answered in the second profile.");
    await askUntil(other, "And here?", "Answered in the second profile.");
    expect(model.requests.at(-1)?.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
    await expectChat(panel, "Answered in the second profile.");
    await second.context.close();
  });

  await test.step("each 409 is shown, and a refused message stays in the box", async () => {
    const { stored, expected } = await team.collide({
      say: (text) => ask(panel, text),
      see: (text) => expect(panel.getByText(text).last()).toBeVisible(),
      getBack: (text) => expect(messageBox(panel)).toHaveValue(text),
      waitForTurn: () => expect(button(panel, "Stop")).toBeHidden(),
    });
    expect(stored).toEqual(expected);
  });

  await test.step("without the server, all of it is in this browser", async () => {
    await button(settings.section, "Disconnect").click();
    await expect(settings.section).toContainText("copied to this browser");
    team.proxy.intercept = () => "down";
    await page.bringToFront();
    await perch.closeOffscreenDocument();
    model.queue(callBash("cat note.txt"), ({ lastText }) => `Back home: ${lastText}`);
    await askUntil(panel, "Once more", "Back home: kept");
    await expectChat(panel, "Recovered 5.");
  });
});
