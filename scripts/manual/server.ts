import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { attempt } from "es-toolkit";
import { countTokens } from "gpt-tokenizer";
import { z } from "zod";
import { type LoopbackServer, sendJson, serveOnLoopback } from "@/scripts/lib/loopback";
import type { Mailbox } from "./mailbox";
import type { Reply } from "./reply";
import { type ChatRequest, requestSchema, sectionsOf } from "./request";

type Replier = Pick<Mailbox, "exchange">;

const KEEP_ALIVE_MS = 15_000;

const tokensIn = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });

function refuse(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { error: { message, type: "invalid_request_error" } });
}

/** The body of the answer: one chat completion, or its chunks as server-sent events. */
function formatReply(request: ChatRequest, { text, calls }: Reply): string {
  const toolCalls = calls.map(({ name, input }, index) => ({
    index,
    id: `call_${randomBytes(6).toString("hex")}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const prompt_tokens = tokensIn(sectionsOf(request).join("\n"));
  const completion_tokens = tokensIn(text + toolCalls.map((call) => call.function.arguments).join(""));
  const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const head = { id: `chatcmpl-${crypto.randomUUID()}`, created: Math.floor(Date.now() / 1000), model: request.model };

  if (!request.stream) {
    const message = { role: "assistant", content: text || null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
    return JSON.stringify({
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason }],
      usage,
    });
  }
  const deltas = [
    { role: "assistant" },
    ...(text.match(/\S+\s*/g) ?? []).map((content) => ({ content })),
    ...toolCalls.map((call) => ({ tool_calls: [call] })),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ].map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
  return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
}

async function complete(mailbox: Replier, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const raw = await readText(incoming);
  const [, json] = attempt((): unknown => JSON.parse(raw));
  const { data: request, error } = requestSchema.safeParse(json);
  if (!request) return refuse(response, 400, `Not a chat completion request in JSON:\n${z.prettifyError(error)}`);

  // A person takes longer than clients wait in silence. Both formats allow this padding.
  response.writeHead(200, { "content-type": request.stream ? "text/event-stream" : "application/json" }).flushHeaders();
  const keepAlive = setInterval(() => response.write(request.stream ? ": waiting\n\n" : " "), KEEP_ALIVE_MS);
  const reply = await mailbox.exchange(raw, request, () => response.destroyed).finally(() => clearInterval(keepAlive));
  if (reply) response.end(formatReply(request, reply));
}

/** An OpenAI-compatible server whose replies come from whoever writes them into the mailbox. */
export function serveManualModel(mailbox: Replier, port: number): Promise<LoopbackServer> {
  return serveOnLoopback((incoming, response) => {
    const { origin, "access-control-request-headers": wantedHeaders = "" } = incoming.headers;
    if (origin) {
      if (!/^(chrome|moz)-extension:/.test(origin)) return refuse(response, 403, "Web pages may not call this model.");
      response.setHeader("access-control-allow-origin", origin);
      response.setHeader("access-control-allow-headers", wantedHeaders);
    }
    if (incoming.method === "OPTIONS") return response.writeHead(204).end();

    const route = `${incoming.method} ${incoming.url?.replace(/^\/v1/, "")}`;
    if (route === "POST /chat/completions") return complete(mailbox, incoming, response);
    if (route === "GET /models") return sendJson(response, 200, { object: "list", data: [{ id: "manual" }] });
    return refuse(response, 404, "This server has only /v1/chat/completions: choose the OpenAI-compatible provider.");
  }, port);
}
