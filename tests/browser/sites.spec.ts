import { readFileSync, statSync } from "node:fs";
import { serveOnLoopback } from "@/scripts/lib/loopback";
import { EXTENSION_FOLDER } from "@/scripts/lib/perch-browser";
import { chips, launcher } from "@/tests/support/page";
import { loadTrace, phoenixUrl } from "@/tests/support/phoenix";
import { expect, test } from "@/tests/support/playwright";
import type { TestBrowser } from "@/tests/support/test-browser";

const access = (perch: TestBrowser) =>
  perch.extensionPage.evaluate(async () => ({
    origins: (await chrome.permissions.getAll()).origins,
    scripts: (await chrome.scripting.getRegisteredContentScripts()).map(({ id }) => id),
  }));

const NO_ACCESS = { origins: [], scripts: [] };

test("the build asks for no site at install, and puts under 30 kB on a Phoenix page", () => {
  const manifest = JSON.parse(readFileSync(`${EXTENSION_FOLDER}/manifest.json`, "utf8"));
  expect(manifest.host_permissions ?? []).toEqual([]);
  expect(manifest.content_scripts ?? []).toEqual([]);
  expect(manifest.web_accessible_resources).toMatchObject([{ resources: ["overlay.html"], use_dynamic_url: true }]);
  const sizes = ["phoenix-tab.js", "page-bridge.js"].map((file) => statSync(`${EXTENSION_FOLDER}/${file}`).size);
  expect(sizes[0] + sizes[1]).toBeLessThan(30_000);
});

test("one click turns on a Phoenix, and no other page or port; turning it off stops it at once", async ({
  perch,
  phoenixProxy,
}) => {
  const trace = await loadTrace();
  const blog = await serveOnLoopback(async (_request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<h1>A blog</h1>"),
  );
  await perch.saveSettings({ consented: true, model: { provider: "ollama", name: "unused" } });
  await perch.allowWhenAsked(phoenixUrl, blog.url);

  await perch.clickToolbarButton(await perch.openTab(blog.url));
  const panel = await perch.panel();
  await expect(panel.getByText(/(not|isn't) (a )?Phoenix/)).toBeVisible();
  expect(await access(perch)).toEqual(NO_ACCESS);

  const page = await perch.openTab(phoenixUrl + trace.path);
  await perch.clickToolbarButton(page);
  await expect(chips(panel)).toContainText([trace.project.name, trace.traceId.slice(0, 8)]);
  await expect(launcher(page)).toBeVisible();
  expect(await access(perch)).toEqual({ origins: [`${phoenixUrl}/*`], scripts: [phoenixUrl] });

  const otherPort = await perch.openTab(`${phoenixProxy.url}/projects`);
  await expect(panel.getByText("can't see this tab")).toBeVisible();
  await expect(chips(panel)).toHaveCount(0);
  await expect(launcher(otherPort)).toHaveCount(0);
  await otherPort.close();
  await page.bringToFront();
  await expect(chips(panel)).toContainText([trace.project.name]);

  await perch.stopServiceWorker();
  await perch.saveSettings({ sites: [] });
  await expect(launcher(page)).toHaveCount(0);
  await expect(chips(panel)).toHaveCount(0);
  await expect.poll(() => access(perch)).toEqual(NO_ACCESS);

  await perch.turnOn(phoenixUrl);
  await expect(chips(panel)).toContainText([trace.project.name]);
  await perch.extensionPage.evaluate((url) => chrome.permissions.remove({ origins: [`${url}/*`] }), phoenixUrl);
  await expect(launcher(page)).toHaveCount(0);
  await expect.poll(() => access(perch)).toEqual(NO_ACCESS);
  await blog.close();
});
