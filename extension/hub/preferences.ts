import type { Preferences } from "@/chat/host";
import { readSettings, updateSettings } from "@/extension/settings";
import { builtInSkills } from "@/skills/built-in";

export async function readPreferences(): Promise<Preferences> {
  const { model, scanModel, temporaryByDefault, maxTurnTokens, subagents, docsSearch, skills, mcpServers } =
    await readSettings();
  return {
    model,
    scanModel,
    temporaryByDefault,
    maxTurnTokens,
    mcpServers,
    toolsOff: [...(subagents ? [] : ["delegate"]), ...(docsSearch ? [] : ["search_phoenix"])],
    skills: [...builtInSkills.filter(({ name }) => !skills.some((own) => own.name === name)), ...skills],
  };
}

export async function allowMcpTool(serverName: string, tool: string): Promise<void> {
  await updateSettings(({ mcpServers }) => ({
    mcpServers: mcpServers.map((server) =>
      server.name === serverName ? { ...server, allowedTools: [...new Set([...server.allowedTools, tool])] } : server,
    ),
  }));
}
