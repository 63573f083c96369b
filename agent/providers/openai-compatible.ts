import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { ConnectedModel, ModelTarget } from "./provider";

const MISTRAL_FAMILY = /(mi[sx]|code|dev|magi|mini)s?tral/i;

/** Also LM Studio. No output limit is sent: a server refuses one that does not fit its window. */
export function connectOpenAICompatible({ name, baseUrl, credentials }: ModelTarget): ConnectedModel {
  const provider = createOpenAICompatible({
    name: "compatible",
    baseURL: baseUrl,
    apiKey: credentials.apiKey,
    includeUsage: true,
  });
  // Other servers get their ids back as they wrote them: some gateways keep a signature in there.
  return { model: provider(name), toolCallId: MISTRAL_FAMILY.test(name) ? /^[a-z\d]{9}$/i : /./ };
}
