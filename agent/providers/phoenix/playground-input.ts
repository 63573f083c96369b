import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { z } from "zod";
import { MAX_OUTPUT_TOKENS, RECENT_CLAUDE } from "@/agent/providers/provider";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { providerOfSdk } from "@/phoenix/model-providers";
import { toPlaygroundMessages } from "./playground-messages";

interface PlaygroundModel {
  modelProvider: string;
  modelName: string;
  customProviderId?: string;
}

const SDK_QUERY = "query ($id: ID!) { node(id: $id) { ... on GenerativeModelCustomProvider { sdk } } }";
const sdkSchema = z.object({ node: z.object({ sdk: z.string() }) });

async function resolveModel(phoenix: PhoenixClient, name: string): Promise<PlaygroundModel> {
  const [, id, provider = "", modelName] = /^(?:custom:([^:]+)|(\w+)):(.+)$/.exec(name) ?? [];
  if (!modelName) {
    throw new PerchError(
      "model-setup",
      `"${name}" is not a Phoenix model. Name one as provider:model, such as openai:gpt-5.5.`,
    );
  }
  if (!id) return { modelProvider: provider.toUpperCase(), modelName };
  const { node } = await phoenix.graphql(sdkSchema, SDK_QUERY, { id }).catch((error: PerchError) => {
    if (error.kind !== "phoenix-failed") throw error;
    throw new PerchError(
      "model-setup",
      `This Phoenix does not have the custom provider of ${modelName}. Pick another model.`,
    );
  });
  return { modelProvider: providerOfSdk(node.sdk), modelName, customProviderId: id };
}

function invocationParameters({ modelProvider, modelName, customProviderId }: PlaygroundModel): object {
  // Phoenix passes on no marks inside messages, so Anthropic is asked to place the cache breakpoint itself.
  const extraBody = { cache_control: { type: "ephemeral" } };
  if (modelProvider === "ANTHROPIC") return { anthropic: { maxTokens: MAX_OUTPUT_TOKENS, extraBody } };
  if (modelProvider === "GOOGLE") return { google: { maxOutputTokens: MAX_OUTPUT_TOKENS } };
  if (modelProvider === "AWS") return { aws: RECENT_CLAUDE.test(modelName) ? { maxTokens: MAX_OUTPUT_TOKENS } : {} };
  return { openai: modelProvider === "OPENAI" && !customProviderId ? { extraBody: { store: false } } : {} };
}

/** A model call as the input of Phoenix's `chatCompletion` subscription. */
export async function toPlaygroundInput(
  phoenix: PhoenixClient,
  name: string,
  call: LanguageModelV4CallOptions,
): Promise<object> {
  const model = await resolveModel(phoenix, name);
  const tools = (call.tools ?? [])
    .filter((tool) => tool.type === "function")
    .map(({ name, description, inputSchema }) => ({
      function: { name, description, parameters: inputSchema, strict: false },
    }));
  return {
    repetitions: 1,
    promptVersion: {
      ...model,
      templateFormat: "NONE",
      template: { messages: toPlaygroundMessages(call.prompt, model.modelProvider) },
      tools: { tools },
      invocationParameters: invocationParameters(model),
    },
  };
}
