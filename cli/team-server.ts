import { PROVIDERS } from "@/agent/catalog";
import type { ModelChoice } from "@/agent/models";
import type { EngineHost } from "@/chat/host";
import { serverBackend } from "@/chat/remote/backend";
import { RemoteChangeStore } from "@/chat/remote/change-store";
import { RemoteChatStore } from "@/chat/remote/chat-store";
import type { ServerInfo } from "@/chat/remote/protocol";
import { TeamServer } from "@/chat/remote/team-server";
import { PerchError } from "@/lib/problem";
import { readSecret, readUrl } from "@/lib/typed-values";
import type { CliOptions } from "./options";

type ServerOptions = Pick<CliOptions, "apiKey" | "provider" | "model" | "baseUrl"> & { server?: string };

export interface TeamServerHost extends Required<Pick<EngineHost, "store" | "changeStore" | "backend">> {
  model: ModelChoice;
  info: ServerInfo;
  policy: unknown;
}

function chooseServerModel(options: ServerOptions, { providers, defaultModel }: ServerInfo): ModelChoice {
  const named = options.provider?.trim().toLowerCase();
  const offering = providers.find((id) => options.model && PROVIDERS[id].models.includes(options.model));
  const provider = named ? providers.find((id) => id === named) : (offering ?? defaultModel?.provider);
  if (!provider) {
    const lack = named ? `has no provider "${options.provider}"` : "has no default model";
    const message = `The team server ${lack}. Give --model, and --provider as one of ${providers.join(", ")}.`;
    throw new PerchError("model-setup", message);
  }
  if (!options.model && provider === defaultModel?.provider) return defaultModel;
  const name = options.model ?? PROVIDERS[provider].models[0];
  if (!name) throw new PerchError("model-setup", `${provider} has no default model. Name one with --model.`);
  return { provider, name };
}

/** For `--server`: checks its version and the user's key, and gives what an engine needs to use it. */
export async function connectTeamServer(options: ServerOptions): Promise<TeamServerHost> {
  if (options.baseUrl !== undefined)
    throw new PerchError("invalid", "A team server calls providers at its own addresses. Leave out --base-url.");
  const server = new TeamServer({
    url: readUrl(options.server ?? "", "--server"),
    token: readSecret(process.env.PERCH_SERVER_TOKEN || options.apiKey || "", "The key or token"),
  });
  const info = await server.info();
  return {
    info,
    model: chooseServerModel(options, info),
    policy: await server.policy(),
    store: new RemoteChatStore(server),
    changeStore: new RemoteChangeStore(server),
    backend: serverBackend(server),
  };
}
