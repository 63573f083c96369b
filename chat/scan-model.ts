import { generateId, isReasoningUIPart, isTextUIPart, type UIMessage } from "ai";
import { contextTokensOf, type ModelChoice, modelChoiceSchema } from "@/agent/models";
import type { ModelCall, ModelReply, ScanModel } from "@/jobs/scan/types";
import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import { callBackend } from "./backend-call";
import { textOf } from "./messages";

/** `name` changes the model but never the provider, so a script cannot choose who gets the traces. */
export function toScanModel(usual: ModelChoice | undefined, name?: string): ScanModel {
  if (name && !usual) throw new PerchError("model-setup", "the backend picks the model here. Leave out --model.");
  const model = usual && name && name !== usual.name ? { provider: usual.provider, name } : usual;
  return { provider: model?.provider, name: model?.name, contextTokens: contextTokensOf(model) };
}

export async function askForScan(backend: Fetch, call: ModelCall): Promise<ModelReply> {
  const { scan, system, text, signal, onReplying } = call;
  const messages: UIMessage[] = [
    { id: generateId(), role: "system", parts: [{ type: "text", text: system }] },
    { id: generateId(), role: "user", parts: [{ type: "text", text }] },
  ];
  const route = {
    model: modelChoiceSchema.safeParse(scan.model).data,
    phoenix: scan.phoenix,
    temporary: scan.temporary,
  };
  const reply = await callBackend(
    backend,
    { ...route, id: generateId(), mode: "plain", messages },
    signal,
    ({ parts }) => {
      if (parts.some((part) => isTextUIPart(part) || isReasoningUIPart(part))) onReplying?.();
    },
  );
  const usage = reply.metadata?.usage;
  return { text: textOf(reply), usage: usage && { input: usage.prompt, output: usage.completion } };
}
