import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Reply } from "@/scripts/manual/reply";
import { requestSchema, sectionsOf } from "@/scripts/manual/request";
import type { ModelRequest, ScriptedModel } from "@/tests/support/scripted-model";
import { titleReply } from "./sides";

/** All that a request shows the model: its tools, its system prompt and its messages. */
export const shownIn = ({ body }: ModelRequest): string => sectionsOf(requestSchema.parse(body)).join("\n");

export const tokensIn = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });

/** From now on `respond` answers each step of a chat. The list that this returns fills with their requests. */
export function answerWith(
  model: ScriptedModel,
  respond: (step: number, request: ModelRequest) => Reply | Promise<Reply>,
): ModelRequest[] {
  const requests: ModelRequest[] = [];
  model.always(async (request) => {
    const { text, calls } =
      titleReply(request.toolNames, request.text) ?? (await respond(requests.push(request) - 1, request));
    return { text: text || undefined, toolCalls: calls.length > 0 ? calls : undefined };
  });
  return requests;
}
