import {
  createUIMessageStreamResponse,
  isTextUIPart,
  experimental_streamLanguageModelCall as streamModelCall,
  wrapLanguageModel,
} from "ai";
import { partition } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import { toStream } from "@/lib/streams";
import type { PhoenixClient } from "@/phoenix/client";
import { droppingStaleReasoning, refusingWebPages, retrying } from "./call-errors";
import { DOCS_URL, supportsWebSearch } from "./catalog";
import { markForCache, toModelMessages } from "./messages";
import type { Credentials, ModelChoice, ProviderId } from "./models";
import { CHAT_PROMPT, SUBAGENT_PROMPT } from "./prompt";
import type { Backend } from "./protocol";
import { connectProvider } from "./providers";
import { connectPhoenix } from "./providers/phoenix";
import type { Connection } from "./providers/provider";
import { type ParsedRequest, parseRequest, refuse } from "./request";
import { toChunks } from "./stream";
import { toolsFor } from "./toolset";

export interface BackendOptions {
  credentials(provider: ProviderId, request: ParsedRequest): Credentials | undefined | Promise<Credentials | undefined>;
  /** For a request that names no model. */
  defaultModel?: ModelChoice;
  /** A client that acts as the user, for the models that a Phoenix lends. */
  phoenix(baseUrl: string): PhoenixClient;
  /** Whether the user has accepted that this Phoenix briefly records calls. Left out, choosing its model says so. */
  mayRecordIn?(baseUrl: string): boolean;
  /** The MCP server that `search_phoenix` asks. */
  docsUrl?: string;
  /** Takes out of a request what is not allowed, or throws. */
  restrict?(request: ParsedRequest): ParsedRequest;
}

const PROMPTS = { chat: CHAT_PROMPT, subagent: SUBAGENT_PROMPT };

function borrowModel(
  name: string,
  { phoenix: baseUrl, temporary }: ParsedRequest,
  options: BackendOptions,
): Connection {
  if (!baseUrl)
    throw new PerchError(
      "model-setup",
      "This model is lent by a Phoenix, and none is named. Open one, or pick another model.",
    );
  return connectPhoenix(options.phoenix(baseUrl), name, () => {
    const recorded = "Phoenix records this model's calls in its shared playground project until Perch removes them";
    if (temporary)
      throw new PerchError("model-setup", `${recorded}, so a temporary chat cannot use it. Pick another model.`);
    if (options.mayRecordIn?.(baseUrl) === false) {
      throw new PerchError(
        "model-setup",
        `${recorded}. Accept that for ${baseUrl} in settings, or pick another model.`,
      );
    }
  });
}

async function connect(choice: ModelChoice, request: ParsedRequest, options: BackendOptions): Promise<Connection> {
  const { provider, name } = choice;
  if (provider === "phoenix") return borrowModel(name.trim(), request, options);
  const cacheKey = `perch-${request.mode === "plain" ? "plain" : request.id}`;
  return connectProvider(provider, name.trim(), (await options.credentials(provider, request)) ?? {}, cacheKey);
}

async function runStep(request: ParsedRequest, options: BackendOptions, stop: AbortSignal): Promise<Response> {
  const choice = request.model ?? options.defaultModel;
  if (!choice) throw new PerchError("model-setup", "No model is set up. Pick a provider and a model, then retry.");
  const connection = await connect(choice, request, options);
  const { callee, cacheMark, webSearch } = connection;
  const ended = new AbortController();
  const signal = AbortSignal.any([stop, ended.signal]);

  const { mode } = request;
  const tools = toolsFor(request, options.docsUrl ?? DOCS_URL, signal);
  if (request.webSearch && mode !== "plain" && webSearch && supportsWebSearch(choice)) tools.web_search = webSearch;

  const [system, conversation] = partition(request.messages, ({ role }) => role === "system");
  const ownPrompt = system.flatMap(({ parts }) => parts.filter(isTextUIPart).map(({ text }) => text));
  const prompt = mode === "plain" ? ownPrompt.join("\n\n") : PROMPTS[mode];
  const messages = await toModelMessages(conversation, connection, Object.keys(tools).length > 0);
  if (messages.length === 0) throw new PerchError("invalid", "The request holds no message to answer.");

  // A step is one call. `streamText` would add its loop's dozen stages to every chunk.
  const calling = streamModelCall({
    model: wrapLanguageModel({
      model: connection.model,
      middleware: [retrying(callee), droppingStaleReasoning, refusingWebPages(callee)],
    }),
    instructions: prompt ? { role: "system", content: prompt, providerOptions: cacheMark } : undefined,
    // Nothing follows a plain request, so to cache its messages would only add the price of the write.
    messages: mode === "plain" ? messages : markForCache(messages, cacheMark),
    tools,
    maxOutputTokens: connection.maxOutputTokens,
    providerOptions: connection.providerOptions,
    abortSignal: signal,
  });
  return createUIMessageStreamResponse({ stream: toStream(toChunks(calling, tools, callee), () => ended.abort()) });
}

/** Each request runs exactly one model step. The caller keeps the history, runs client tools and loops. */
export function createBackend(options: BackendOptions): Backend {
  return (request) =>
    parseRequest(request)
      .then((parsed) => runStep(options.restrict?.(parsed) ?? parsed, options, request.signal))
      .catch(refuse);
}
