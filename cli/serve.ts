import { version } from "@/package.json";
import { providersOf } from "@/server/backend";
import { type RunningServer, startServer } from "@/server/server";
import { readSettings, type ServerSettings } from "@/server/settings";
import type { CliOptions } from "./options";
import { print } from "./terminal";

function describeDatabase({ databaseUrl, dataDirectory }: ServerSettings): string {
  if (!databaseUrl) return `embedded, in ${dataDirectory}`;
  const { host, pathname } = new URL(databaseUrl.replace("@/", "@localhost/"));
  return `PostgreSQL at ${host}${pathname}`;
}

/** A log gets the token only at the start that made it. */
function describeToken(settings: ServerSettings, { token, isTokenNew }: RunningServer): string {
  if (settings.token) return "from PERCH_SERVER_TOKEN";
  return isTokenNew || process.stdout.isTTY ? token : "as printed at the first start; a start in a terminal shows it";
}

function banner(settings: ServerSettings, server: RunningServer): string {
  const { defaultModel: model } = settings;
  const rows = Object.entries({
    Database: describeDatabase(settings),
    Phoenix: settings.phoenix,
    "Sign-in": "each user's Phoenix API key or, if Phoenix has no login, the token",
    Token: describeToken(settings, server),
    Providers: providersOf(settings).join(", "),
    Model: model ? `${model.provider}/${model.name}` : "none by default; set a provider's key, or PERCH_MODEL",
    Docs: settings.docsUrl,
    Policy: process.env.PERCH_POLICY_FILE?.trim() || "none",
    Limits: `${settings.maxBodyMegabytes} MB a request, ${settings.requestsPerMinute} requests a minute for each user`,
    Lease: `${settings.leaseSeconds} s`,
  });
  const lines = rows.map(([name, value]) => `  ${name.padEnd(10)} ${value}\n`);
  return `Perch ${version} is serving at ${server.url}\n${lines.join("")}`;
}

/** Runs `perch serve` until a signal. A second signal ends it at once. */
export async function serve(port: string | undefined, { endpoint }: CliOptions): Promise<void> {
  const settings = readSettings({ ...process.env, PHOENIX_ENDPOINT: endpoint }, port);
  const signals = ["SIGINT", "SIGTERM"] as const;
  const stopped = new Promise((resolve) => {
    for (const signal of signals) process.on(signal, resolve);
  });
  const server = await startServer(settings);
  print(banner(settings, server));
  await stopped;
  for (const signal of signals) process.removeAllListeners(signal);
  print("Stopping: finishing the requests under way.\n");
  await server.close();
}
