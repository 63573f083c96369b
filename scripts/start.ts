import path from "node:path";
import { originsFor, PROVIDERS } from "@/agent/catalog";
import { modelFromEnvironment } from "@/agent/environment";
import { parseEndpoint } from "@/phoenix/endpoint";
import { installPhoenix, PHOENIX_VERSION } from "./lib/install-phoenix";
import { startPhoenix } from "./lib/local-phoenix";
import { PerchBrowser, requireBrowser } from "./lib/perch-browser";
import { PhoenixSeeder } from "./lib/phoenix-seeder";
import { build, CACHE, main, SetupError } from "./lib/programs";
import { loadSamples } from "./samples/load-samples";

// Not Phoenix's usual 6006: Perch knows a Phoenix by its address, and the user's own may have that one.
const SAMPLE_PORT = 6016;

function requireDisplay(): void {
  if (process.platform !== "linux" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return;
  throw new SetupError("There is no display to open a browser on. Run this on a desktop, or as `xvfb-run npm start`.");
}

/** Returns the page to open. */
async function startSamplePhoenix(cleanup: AsyncDisposableStack): Promise<string> {
  console.log(`Starting Phoenix ${PHOENIX_VERSION} with sample traces…`);
  const folder = path.join(CACHE, `phoenix-${PHOENIX_VERSION}`, "data");
  const phoenix = await startPhoenix({ folder, preferredPort: SAMPLE_PORT });
  cleanup.defer(phoenix.stop);
  const project = await loadSamples(new PhoenixSeeder(phoenix.url));
  return `${phoenix.url}${project.path}/traces`;
}

async function openBrowser(cleanup: AsyncDisposableStack): Promise<PerchBrowser> {
  const perch = new PerchBrowser({ profile: path.join(CACHE, "browser"), headless: false });
  await perch.start().catch((error: Error) => {
    const isTaken = /ProcessSingleton|existing browser session|already in use/.test(error.message);
    throw isTaken ? new SetupError("The browser of another `npm start` is still open. Close it and try again.") : error;
  });
  cleanup.defer(() => perch.context.close());
  await perch.reloadExtension();
  // Playwright would otherwise dismiss the page's dialogs and discard downloads.
  perch.context.on("dialog", () => {});
  await perch.devtools.send("Browser.setDownloadBehavior", { behavior: "default" });
  return perch;
}

async function useKeyFromEnvironment(perch: PerchBrowser): Promise<void> {
  const found = modelFromEnvironment(process.env);
  if (!found) return;
  const { model, credentials } = found;
  await perch.grant(...originsFor(model.provider, credentials));
  await perch.saveCredentials(model.provider, credentials);
  if (!(await perch.readSetting("model"))) await perch.saveSettings({ model });
  console.log(`Took the ${PROVIDERS[model.provider].label} key from the environment.`);
}

await main(async (cleanup) => {
  const typed = process.env.PHOENIX_ENDPOINT?.trim();
  const endpoint = typed && `${parseEndpoint(typed)}/`;
  requireBrowser();
  requireDisplay();
  if (!endpoint) await installPhoenix();
  const [address] = await Promise.all([endpoint || startSamplePhoenix(cleanup), build()]);

  const perch = await openBrowser(cleanup);
  const closed = new Promise((resolve) => perch.context.once("close", resolve));
  await perch.turnOn(address);
  await useKeyFromEnvironment(perch);
  await perch.openTab(address).catch((error: Error) => {
    const cause = /net::\w+/.exec(error.message)?.[0] ?? "no answer";
    throw new SetupError(`Could not open ${address} (${cause}). Check that Phoenix is running there.`);
  });
  await perch.openPanel();
  await perch.extensionPage.close();
  console.log(`Perch is open on ${address}\nOpen a trace and ask "Why did this fail?". Ctrl+C stops everything.`);
  await closed;
});
