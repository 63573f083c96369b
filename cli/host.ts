import { noop } from "es-toolkit";
import { createBackend } from "@/agent/backend";
import { credentialsFromEnvironment } from "@/agent/environment";
import type { Credentials, ModelChoice, ProviderId } from "@/agent/models";
import { checkOn, governHost } from "@/chat/governed-host";
import type { EngineHost } from "@/chat/host";
import type { PageContext } from "@/page/context";
import { PhoenixClient, type PhoenixConnection } from "@/phoenix/client";
import { builtInSkills } from "@/skills/built-in";
import { diskChangeStore } from "./change-store";
import { diskChatStore } from "./chat-store";
import { chooseModel } from "./model-options";
import { modelsOnOffer, switchModel } from "./model-switch";
import { type CliOptions, connectionOf, pageOf } from "./options";
import { checkFlags, terminalGovernance } from "./policy";
import { checkPhoenix } from "./preflight";
import { diskScanStore } from "./scan-store";
import { openNodeShell } from "./shell";
import { stateDirectory } from "./state-folder";
import { secretsInUse, tracingOf } from "./tracing";

/** What the options and the environment come to, for `perch` and `perch -p` alike. */
export interface Setup {
  host: EngineHost;
  /** Base URL. */
  phoenix: string;
  page?: PageContext;
  /** For a chat that has chosen none. */
  model: ModelChoice;
  /** For `/model`. Refuses a provider that is not set up. */
  chooseModel(wanted: Pick<CliOptions, "provider" | "model">): ModelChoice;
  /** Those of the providers that are set up. */
  listModels(): Promise<ModelChoice[]>;
  /** Lets another terminal open this chat. */
  release(chatId: string): Promise<void>;
}

/** The part that a team server can stand in for. */
export type ModelsAndChats = Pick<Setup, "model" | "chooseModel" | "listModels" | "release"> &
  Required<Pick<EngineHost, "backend" | "store" | "changeStore">>;

function onThisMachine(options: CliOptions, phoenix: PhoenixConnection, directory: string): ModelsAndChats {
  const { model, credentials: given } = chooseModel(options, process.env);
  const credentials = (provider: ProviderId): Credentials =>
    provider === model.provider ? given : credentialsFromEnvironment(provider, process.env);
  const backend = createBackend({ credentials, phoenix: () => new PhoenixClient(phoenix) });
  const store = diskChatStore(directory);
  return {
    model,
    store,
    changeStore: diskChangeStore(directory),
    backend: (url, init) => backend(new Request(url, init)),
    release: store.release,
    chooseModel: (wanted) => switchModel(wanted, model.provider, credentials),
    listModels: () => modelsOnOffer(model.provider, credentials),
  };
}

/** Checks Phoenix, and calls no model. A new chat that is not `interactive` is temporary, and shows no chart. */
export async function setUp(options: CliOptions, { interactive }: { interactive: boolean }): Promise<Setup> {
  const phoenix = connectionOf(options);
  const tracing = tracingOf(options, process.env);
  const directory = stateDirectory(process.env);
  const { backend, store, changeStore, ...rest } = options.server
    ? await (await import("./team-server")).connectTeamServer(options)
    : onThisMachine(options, phoenix, directory);
  const { model } = rest;
  const governance = terminalGovernance(options, phoenix);
  const rules = checkOn(governance, phoenix.baseUrl);
  // Both are asked at once, and a fault of Phoenix's is best told by its own check.
  rules.catch(noop);
  await checkPhoenix(phoenix, Boolean(options.apiKey?.trim()));
  checkFlags(options, await rules);

  const host: EngineHost = {
    ...((interactive || options.continue) && { store, changeStore, scanStore: diskScanStore(directory) }),
    backend,
    phoenix: () => phoenix,
    openShell: () => openNodeShell(),
    preferences: async () => ({
      model,
      maxTurnTokens: options.maxTurnTokens,
      temporaryByDefault: !interactive,
      toolsOff: ["page", ...(interactive ? [] : ["show"]), ...(options.enableSubagents ? [] : ["delegate"])],
      skills: builtInSkills,
      mcpServers: [],
      tracing,
    }),
    secrets: async () => secretsInUse(options, process.env),
  };
  const page = await pageOf(options, phoenix);
  return { ...rest, host: governHost(host, governance), phoenix: phoenix.baseUrl, page };
}
