import type {
  LanguageModelV4Message,
  LanguageModelV4ReasoningPart,
  LanguageModelV4StreamPart,
  LanguageModelV4TextPart,
} from "@ai-sdk/provider";
import type { LanguageModelMiddleware } from "ai";
import { toStream } from "@/lib/streams";

type Content = Extract<LanguageModelV4Message, { role: "assistant" }>["content"];

/** Anthropic's stop reason for a reply that it has cut short during its own searches. The SDK reads it as an end. */
export const PAUSED = "pause_turn";

const MAX_RESUMPTIONS = 5;

/** A streamed reply as the content of a request, with its signatures and its search that has yet to run. */
function contentOf(parts: LanguageModelV4StreamPart[]): Content {
  const content: Content = [];
  let block: LanguageModelV4TextPart | LanguageModelV4ReasoningPart | undefined;
  for (const part of parts) {
    const providerOptions = "providerMetadata" in part ? part.providerMetadata : undefined;
    if (part.type === "text-start" || part.type === "reasoning-start") {
      const empty = { text: "", providerOptions };
      block = part.type === "text-start" ? { type: "text", ...empty } : { type: "reasoning", ...empty };
      content.push(block);
    } else if (block && (part.type === "text-delta" || part.type === "reasoning-delta" || part.type === "text-end")) {
      if ("delta" in part) block.text += part.delta;
      block.providerOptions = providerOptions ?? block.providerOptions;
    } else if (part.type === "tool-call") {
      content.push({ ...part, input: JSON.parse(part.input || "{}"), providerOptions });
    } else if (part.type === "tool-result") {
      const { type, toolCallId, toolName, isError, result: value } = part;
      const output = isError ? { type: "error-json" as const, value } : { type: "json" as const, value };
      content.push({ type, toolCallId, toolName, output, providerOptions });
    }
  }
  return content.filter((part) => part.type !== "text" || part.text !== "");
}

/**
 * Sends a paused reply back as it is, which is how Anthropic goes on with it. All of it makes one step, since the
 * result of a search can come in the response after its call.
 */
export const resumingPausedReplies: LanguageModelMiddleware = {
  async wrapStream({ doStream, params, model }) {
    if (!params.tools?.some(({ type }) => type === "provider")) return doStream();
    const first = await doStream();

    async function* resume(): AsyncGenerator<LanguageModelV4StreamPart> {
      const seen: LanguageModelV4StreamPart[] = [];
      let { stream } = first;
      let earlierOutput = 0;
      for (let resumptions = 0; ; resumptions++) {
        let finish: Extract<LanguageModelV4StreamPart, { type: "finish" }> | undefined;
        for await (const part of stream) {
          seen.push(part);
          if (part.type === "finish") finish = part;
          else if (part.type !== "stream-start" || resumptions === 0) yield part;
        }
        if (!finish) return;
        const { usage, finishReason } = finish;
        const total = earlierOutput + (usage.outputTokens.total ?? 0);
        if (finishReason.raw !== PAUSED || resumptions === MAX_RESUMPTIONS) {
          // The input stays that of the last request, which the engine takes for the size of the chat.
          return yield { ...finish, usage: { ...usage, outputTokens: { ...usage.outputTokens, total } } };
        }
        earlierOutput = total;
        const prompt = [...params.prompt, { role: "assistant" as const, content: contentOf(seen) }];
        try {
          ({ stream } = await model.doStream({ ...params, prompt }));
        } catch (error) {
          // Thrown, it would read as a stream that was cut.
          return yield { type: "error", error };
        }
      }
    }

    return { ...first, stream: toStream(resume()) };
  },
};
