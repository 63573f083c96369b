import { secretsOf } from "@/agent/models";
import type { Preferences } from "@/chat/host";
import type { TracingPreferences } from "@/chat/tracing/preferences";
import { recentSettings } from "@/extension/recent";
import { readSavedCredentials, readSettings, type Settings, updateSettings } from "@/extension/settings";
import { builtInSkills } from "@/skills/built-in";

function tracingOf(settings: Settings): TracingPreferences {
  return {
    record: settings.recordTraces,
    exportTo: settings.exportTraces ? settings.collector : undefined,
    project: settings.traceProject,
    attachEmail: settings.attachEmail,
    foreignBackend: Boolean(settings.backend) && !settings.server,
  };
}

export async function readPreferences(): Promise<Preferences> {
  const settings = await recentSettings();
  const { model, scanModel, temporaryByDefault, maxTurnTokens, subagents, docsSearch, skills, mcpServers } = settings;
  return {
    model,
    scanModel,
    temporaryByDefault,
    maxTurnTokens,
    mcpServers,
    tracing: settings.consented ? tracingOf(settings) : undefined,
    toolsOff: [...(subagents ? [] : ["delegate"]), ...(docsSearch ? [] : ["search_phoenix"])],
    skills: [...builtInSkills.filter(({ name }) => !skills.some((own) => own.name === name)), ...skills],
  };
}

export async function readSecrets(): Promise<(string | undefined)[]> {
  const [{ backend, server, collector, mcpServers }, credentials] = await Promise.all([
    readSettings(),
    readSavedCredentials(),
  ]);
  const tokens = [backend, server, collector, ...mcpServers].map((service) => service?.token);
  return [...tokens, ...Object.values(credentials).flatMap(secretsOf)];
}

export async function allowMcpTool(serverName: string, tool: string): Promise<void> {
  await updateSettings(({ mcpServers }) => ({
    mcpServers: mcpServers.map((server) =>
      server.name === serverName ? { ...server, allowedTools: [...new Set([...server.allowedTools, tool])] } : server,
    ),
  }));
}
