import { readUIMessageStream, type UIMessage, type UIMessageChunk } from "ai";
import { type BackendOptions, createBackend } from "@/agent/backend";
import type { Credentials, ModelChoice } from "@/agent/models";
import type { Backend, BackendRequest, Usage } from "@/agent/protocol";
import type { Problem } from "@/lib/problem";
import { PhoenixClient } from "@/phoenix/client";

export const TEST_KEY = "sk-test-0123456789";

/** One model of each provider that Perch calls itself. */
export const MODELS = {
  anthropic: { provider: "anthropic", name: "claude-opus-5" },
  openai: { provider: "openai", name: "gpt-5.5" },
  azure: { provider: "azure", name: "gpt-5.4" },
  google: { provider: "google", name: "gemini-3.7-flash" },
  bedrock: { provider: "bedrock", name: "us.anthropic.claude-opus-5" },
  compatible: { provider: "openai-compatible", name: "scripted" },
  ollama: { provider: "ollama", name: "qwen3" },
  lmstudio: { provider: "lmstudio", name: "qwen3" },
} satisfies Record<string, ModelChoice>;

/** A backend whose every provider, and the docs server, is at `url`. */
export function backendAt(url: string, options: Partial<BackendOptions> = {}): Backend {
  const credentials: Credentials = { apiKey: TEST_KEY, baseUrl: url };
  return createBackend({
    credentials: () => credentials,
    phoenix: (baseUrl) => new PhoenixClient({ baseUrl, fetch }),
    docsUrl: `${url}/mcp`,
    ...options,
  });
}

export function said(role: UIMessage["role"], ...parts: (string | object)[]): UIMessage {
  const toPart = (part: string | object) => (typeof part === "string" ? { type: "text", text: part } : part);
  return { id: crypto.randomUUID(), role, parts: parts.map(toPart) as UIMessage["parts"] };
}

export const finishedCall = (toolCallId: string, name = "bash") => ({
  type: `tool-${name}`,
  toolCallId,
  state: "output-available",
  input: { command: "ls" },
  output: "notes.txt",
});

export function chatRequest(body: Partial<BackendRequest>, signal?: AbortSignal): Request {
  const whole = { id: "chat-1", messages: [said("user", "Hello")], ...body };
  return new Request("http://127.0.0.1/", { method: "POST", body: JSON.stringify(whole), signal });
}

export interface Step {
  status: number;
  chunks: any[];
  message: any;
  text: string;
  finished: boolean;
  usage?: Usage;
  problem?: Problem;
}

/** Runs one step and reads its stream as `useChat` would. */
export async function step(backend: Backend, body: Partial<BackendRequest>): Promise<Step> {
  const response = await backend(chatRequest(body));
  const { status } = response;
  if (!response.ok)
    return { status, chunks: [], message: {}, text: "", finished: false, problem: await response.json() };

  const events = (await response.text()).matchAll(/^data: (\{.*)$/gm);
  const chunks: UIMessageChunk[] = [...events].map((event) => JSON.parse(event[1]!));
  let message: any;
  const stream = new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
  for await (message of readUIMessageStream({ stream }));
  const text = chunks.flatMap((chunk) => (chunk.type === "text-delta" ? chunk.delta : [])).join("");
  return { status, chunks, message, text, finished: chunks.at(-1)?.type === "finish", ...message?.metadata };
}

/** The step's message, with each open call answered. */
export function answered({ message }: Step, output = "notes.txt"): UIMessage {
  const answer = (part: any) =>
    part.state === "input-available" ? { ...part, state: "output-available", output } : part;
  return { ...message, parts: message.parts.map(answer) };
}
