import { sumBy } from "es-toolkit";
import { finishReasonOf, readRequest, readResponse, toolNames } from "@/phoenix/transcript/bodies";
import { readDocuments, readQuery } from "@/phoenix/transcript/documents";
import { MEDIA_NOTE } from "@/phoenix/transcript/media";
import { readMessages } from "@/phoenix/transcript/messages";
import type { Dialect, EntryKind, Part, Reading } from "@/phoenix/transcript/types";
import { at, listOf, numberAt, parsed, stringAt, textOf } from "@/phoenix/transcript/values";

export const openInference: Dialect = (attributes, span) => {
  const raw = { rawInput: at(attributes, "input.value"), rawOutput: at(attributes, "output.value") };
  const kind = span.span_kind.toUpperCase();
  if (kind === "LLM" || at(attributes, "llm.input_messages", "llm.output_messages")) {
    return { ...raw, ...readModelCall(attributes) };
  }
  if (kind === "TOOL") return { ...raw, type: "tool", toolName: stringAt(attributes, "tool.name") };
  if (kind === "RERANKER" || at(attributes, "reranker")) return { ...raw, ...readReranking(attributes) };
  if (kind === "EMBEDDING") return { ...raw, ...readEmbedding(attributes) };
  if (kind !== "RETRIEVER" && !at(attributes, "retrieval.documents")) return raw;
  const documents = readDocuments(at(attributes, "retrieval.documents"));
  return {
    rawOutput: raw.rawOutput ?? "no documents",
    type: "retrieval",
    input: readQuery(raw.rawInput),
    output: documents,
  };
};

function readModelCall(attributes: unknown): Reading {
  const llm = at(attributes, "llm");
  const response = parsed(at(attributes, "output.value"));
  const request = readRequest(at(attributes, "input.value"));
  const input = fuller(readMessages(at(llm, "input_messages"), "user"), request);
  const output = fuller(readMessages(at(llm, "output_messages"), "assistant"), readResponse(response));
  const settings = parsed(at(llm, "invocation_parameters"));
  return {
    type: "model",
    input: input.length > 0 ? input : numbered(at(llm, "prompts"), "prompt.text", "input"),
    output: output.length > 0 ? output : numbered(at(llm, "choices"), "completion.text", "output"),
    model: stringAt(llm, "model_name") ?? stringAt(settings, "model"),
    inputTokens: numberAt(llm, "token_count.prompt"),
    outputTokens: numberAt(llm, "token_count.completion"),
    finishReason: stringAt(llm, "finish_reason") ?? finishReasonOf(response),
    tools: toolNames(at(llm, "tools") ?? at(settings, "tools")),
    settings,
  };
}

/** The attributes leave out audio and refusals, and lose messages past the SDK's limit on attributes per span. */
function fuller(fromAttributes: Part[], fromBody: Part[]): Part[] {
  const weight = (parts: Part[]): number =>
    sumBy(parts, ({ text }) => (text === "" ? 0.5 : 1) + (text.match(MEDIA_NOTE)?.length ?? 0));
  return weight(fromBody) > weight(fromAttributes) ? fromBody : fromAttributes;
}

function numbered(values: unknown, path: string, kind: EntryKind): Part[] {
  return listOf(values).map((value, index, all) => ({
    kind,
    label: all.length > 1 ? `${index + 1} of ${all.length}` : undefined,
    text: textOf(at(value, path) ?? value),
  }));
}

function readReranking(attributes: unknown): Reading {
  const reranker = at(attributes, "reranker");
  return {
    type: "retrieval",
    model: stringAt(reranker, "model_name"),
    input: [...readQuery(at(reranker, "query")), ...readDocuments(at(reranker, "input_documents"), "given, ")],
    output: readDocuments(at(reranker, "output_documents"), "reranked, "),
  };
}

function readEmbedding(attributes: unknown): Reading {
  const embeddings = listOf(at(attributes, "embedding.embeddings"));
  const length = listOf(at(embeddings, "0.embedding.vector")).length;
  const texts = embeddings.filter((embedding) => at(embedding, "embedding.text"));
  return {
    type: "retrieval",
    model: stringAt(attributes, "embedding.model_name", "llm.model_name"),
    inputTokens: numberAt(attributes, "llm.token_count.prompt"),
    input: numbered(texts, "embedding.text", "input"),
    output: length > 0 ? [{ kind: "output", text: `[${embeddings.length} × ${length} numbers]` }] : [],
  };
}
