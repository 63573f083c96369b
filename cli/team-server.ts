import { memoize, uniqBy } from "es-toolkit";
import { PROVIDERS } from "@/agent/catalog";
import type { ModelChoice } from "@/agent/models";
import { serverBackend } from "@/chat/remote/backend";
import { RemoteChangeStore } from "@/chat/remote/change-store";
import { RemoteChatStore } from "@/chat/remote/chat-store";
import type { ServerInfo } from "@/chat/remote/protocol";
import { TeamServer } from "@/chat/remote/team-server";
import { PerchError } from "@/lib/problem";
import { readSecret, readUrl } from "@/lib/typed-values";
import type { ModelsAndChats } from "./host";
import type { CliOptions } from "./options";

function chooseServerModel(
  options: Pick<CliOptions, "provider" | "model">,
  { providers, defaultModel }: ServerInfo,
): ModelChoice {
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

export const teamServerOf = memoize(
  (options: CliOptions): TeamServer =>
    new TeamServer({
      url: readUrl(options.server ?? "", "--server"),
      token: readSecret(process.env.PERCH_SERVER_TOKEN || options.apiKey || "", "The key or token"),
    }),
);

/** For `--server`: checks its version and the user's key, and gives what an engine needs to use it. */
export async function connectTeamServer(options: CliOptions): Promise<ModelsAndChats> {
  if (options.baseUrl !== undefined)
    throw new PerchError("invalid", "A team server calls providers at its own addresses. Leave out --base-url.");
  const server = teamServerOf(options);
  const info = await server.info();
  const model = chooseServerModel(options, info);
  return {
    model,
    chooseModel: (wanted) => chooseServerModel(wanted, { ...info, defaultModel: model }),
    listModels: async () => {
      const known = info.providers.flatMap((provider) =>
        PROVIDERS[provider].models.map((name) => ({ provider, name })),
      );
      return uniqBy([model, info.defaultModel ?? model, ...known], ({ provider, name }) => `${provider}/${name}`);
    },
    // A chat on a server is held only during a turn.
    release: async () => {},
    store: new RemoteChatStore(server),
    changeStore: new RemoteChangeStore(server),
    backend: serverBackend(server),
  };
}
