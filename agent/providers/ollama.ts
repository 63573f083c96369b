import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { wrapLanguageModel } from "ai";
import { z } from "zod";
import { LOCAL_CONTEXT_TOKENS } from "@/agent/models";
import { PerchError } from "@/lib/problem";
import { connectOpenAICompatible } from "./openai-compatible";
import type { ConnectedModel, ModelTarget } from "./provider";

/** On the high side, so that a prompt which fits is not refused. */
const CHARACTERS_PER_TOKEN = 4.5;

const loadedSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number() })) });

/** The window that Ollama loaded the model with, if it says. */
async function loadedWindow({ name, baseUrl }: ModelTarget, signal?: AbortSignal): Promise<number | undefined> {
  const loaded = await fetch(baseUrl.replace(/v1$/, "api/ps"), { signal })
    .then((response) => response.json())
    .catch(() => undefined);
  const isThisModel = (model: { name: string }): boolean => model.name === name || model.name === `${name}:latest`;
  return loadedSchema.safeParse(loaded).data?.models.find(isThisModel)?.context_length;
}

function estimateTokens({ prompt, tools }: LanguageModelV4CallOptions): number {
  const text = JSON.stringify([prompt, tools], (_key, value) => (value?.type === "file" ? undefined : value));
  return text.length / CHARACTERS_PER_TOKEN;
}

/** Ollama drops what does not fit its window without a word, and the model would answer about a trace it never saw. */
export function connectOllama(target: ModelTarget): ConnectedModel {
  const connected = connectOpenAICompatible(target);
  const model = wrapLanguageModel({
    model: connected.model,
    middleware: {
      async wrapStream({ doStream, params }) {
        // Only once it answers is the model sure to be loaded.
        const result = await doStream();
        const window = await loadedWindow(target, params.abortSignal);
        if (!window || estimateTokens(params) <= window) return result;
        await result.stream.cancel();
        throw new PerchError(
          window < LOCAL_CONTEXT_TOKENS ? "model-setup" : "context-overflow",
          `Ollama runs ${target.name} with a window of ${window} tokens, too few for this chat. ` +
            `Set OLLAMA_CONTEXT_LENGTH=${Math.max(32_768, window * 2)} in its environment, restart Ollama, then retry.`,
        );
      },
    },
  });
  return { ...connected, model };
}
