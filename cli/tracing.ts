import { credentialsFromEnvironment, type Environment } from "@/agent/environment";
import { PROVIDER_IDS, secretsOf } from "@/agent/models";
import { type Collector, readCollectorUrl, readProjectName, type TracingPreferences } from "@/chat/tracing/preferences";
import { PerchError } from "@/lib/problem";
import { readSecret } from "@/lib/typed-values";
import type { CliOptions } from "./options";

function collectorOf({ collector }: CliOptions, env: Environment): Collector {
  if (!collector?.trim())
    throw new PerchError(
      "invalid",
      "--export-remote-traces needs a collector. Give --collector, or set PERCH_COLLECTOR.",
    );
  return {
    url: readCollectorUrl(collector, "--collector"),
    token: readSecret(env.PERCH_COLLECTOR_TOKEN ?? "", "PERCH_COLLECTOR_TOKEN"),
  };
}

export function tracingOf(options: CliOptions, env: Environment): TracingPreferences | undefined {
  const { ingestTraces = false, exportRemoteTraces, attachUserId = false } = options;
  if (!ingestTraces && !exportRemoteTraces) return undefined;
  return {
    record: ingestTraces,
    exportTo: exportRemoteTraces ? collectorOf(options, env) : undefined,
    project: readProjectName(options.traceProject, "--trace-project"),
    attachEmail: attachUserId,
  };
}

export function secretsInUse({ apiKey }: CliOptions, env: Environment): (string | undefined)[] {
  const providers = PROVIDER_IDS.flatMap((provider) => secretsOf(credentialsFromEnvironment(provider, env)));
  return [apiKey, env.PHOENIX_API_KEY, env.PERCH_SERVER_TOKEN, env.PERCH_COLLECTOR_TOKEN, ...providers];
}
