import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { type ChatCompletionRequest, type ChatMessage, type FixtureResponse, LLMock } from "@copilotkit/aimock";
import { delay } from "es-toolkit";
import { type LoopbackServer, sendJson, serveOnLoopback } from "@/scripts/lib/loopback";
import { waitFor } from "@/scripts/lib/wait";

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** The body as sent, and parsed. */
  raw: string;
  body: any;
  /** The rest is the same for every provider, in the shape of OpenAI's chat completions. */
  system: string;
  /** Without the system prompt. */
  messages: ChatMessage[];
  toolNames: string[];
  /** The text of all `messages`, and of the last one. */
  text: string;
  lastText: string;
  /** Whether the client hung up before the reply ended. */
  aborted: boolean;
  /** When the request had arrived whole, and when the reply had left, by `Date.now`. */
  receivedAt: number;
  answeredAt?: number;
}

export interface Reply {
  text?: string;
  reasoning?: string;
  /** An `input` that is a string is sent as it is, so it can be broken JSON (in OpenAI's formats). */
  toolCalls?: { name: string; input: unknown; id?: string }[];
  /** `input` includes `cacheRead`, which Bedrock's format leaves out, and with it Anthropic's `cacheWrite`. */
  usage?: { input: number; output: number; cacheRead?: number; cacheWrite?: number };
  finishReason?: "length" | "content_filter";
  /** An HTTP error in place of a reply. `retryAfter` is in seconds, 0 by default. */
  error?: { status: number; message?: string; code?: string; retryAfter?: number };
  /** Sends nothing until the gate is released. */
  hold?: Gate;
  /** Streams the first half, and the rest when the gate is released. */
  holdMidway?: Gate;
  /** Streams the first half, then drops the connection or ends the response as if all was well. */
  cut?: "drop" | "end";
  chunkDelayMs?: number;
}

type Responder = (request: ModelRequest) => string | Reply | Promise<string | Reply>;
type Script = string | Reply | Responder;

export class Gate {
  private readonly arrival = Promise.withResolvers<void>();
  private readonly opening = Promise.withResolvers<void>();
  /** Resolves when a reply is waiting here. */
  readonly reached = this.arrival.promise;
  readonly release = this.opening.resolve;

  pass(): Promise<void> {
    this.arrival.resolve();
    return this.opening.promise;
  }
}

export const callTool = (name: string, input: unknown): Reply => ({ toolCalls: [{ name, input }] });
export const callBash = (command: string): Reply => callTool("bash", { command });

const CHARACTERS_PER_CHUNK = 12;

function textOf({ content }: ChatMessage): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}

function toFixture({ text, reasoning, toolCalls, usage, finishReason, error }: Reply): FixtureResponse {
  if (error) {
    const { status, message = `Scripted HTTP ${status}`, code, retryAfter = 0 } = error;
    return { status, retryAfter, error: { message, code } };
  }
  const { input = 100, output = 10 } = usage ?? {};
  const calls = toolCalls?.map(({ input, ...call }) => ({
    ...call,
    arguments: typeof input === "string" ? input : JSON.stringify(input),
  }));
  return {
    ...(calls && { toolCalls: calls }),
    ...((text !== undefined || !calls) && { content: text ?? "" }),
    reasoning,
    finishReason,
    usage: {
      ...{ prompt_tokens: input, completion_tokens: output },
      ...{ input_tokens: input, output_tokens: output },
      ...{ promptTokenCount: input, candidatesTokenCount: output },
    },
  } as FixtureResponse;
}

/**
 * A model on loopback that says what the test tells it to. aimock reads and writes each provider's wire format;
 * the server in front of it keeps the raw requests and sets the pace of the replies.
 */
export class ScriptedModel {
  /** Every request but those for a chat's title. */
  readonly requests: ModelRequest[] = [];
  readonly titleRequests: ModelRequest[] = [];
  title: Script = "Scripted title";

  private readonly scripts: Script[] = [];
  private fallback: Script = { error: { status: 400, message: "The test scripted no reply for this request." } };
  private readonly formats = new LLMock({ port: 0, chunkSize: CHARACTERS_PER_CHUNK, journalMaxEntries: 1 });
  private readonly exchanges = new Map<string, (request: ChatCompletionRequest) => Promise<Reply>>();
  private server!: LoopbackServer;

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    model.formats.addFixture({
      match: { predicate: () => true },
      response: async (request) => toFixture((await model.exchanges.get(request._context ?? "")?.(request)) ?? {}),
    });
    await model.formats.start();
    model.server = await serveOnLoopback((request, response) => model.answer(request, response));
    return model;
  }

  /** The origin. Google's base URL adds `/v1beta` to it, and Bedrock's nothing. */
  get url(): string {
    return this.server.url;
  }

  /** The base URL for OpenAI, Anthropic and OpenAI-compatible providers. */
  get baseUrl(): string {
    return `${this.url}/v1`;
  }

  /** The OpenAI model name under which a test Phoenix reaches this model with its own key. */
  get nameInPhoenix(): string {
    return `scripted-${this.server.port}`;
  }

  /** Each of these answers one request, in order. */
  queue(...scripts: Script[]): void {
    this.scripts.push(...scripts);
  }

  /** Answers every request that finds the queue empty. */
  always(script: Script): void {
    this.fallback = script;
  }

  /** Waits for the request with this index, counted from 0. */
  request(index: number): Promise<ModelRequest> {
    return waitFor(`model request ${index}`, () => this.requests[index], 30_000);
  }

  async close(): Promise<void> {
    await this.server.close();
    // Not awaited: it waits for replies that a test still holds.
    void this.formats.stop();
  }

  private async replyTo(request: ModelRequest): Promise<Reply> {
    const isTitle = !request.system && request.toolNames.length === 0 && request.text.startsWith("Write a title");
    (isTitle ? this.titleRequests : this.requests).push(request);
    const script = isTitle ? this.title : (this.scripts.shift() ?? this.fallback);
    const reply = typeof script === "function" ? await script(request) : script;
    return typeof reply === "string" ? { text: reply } : reply;
  }

  private async answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url: path = "/", headers } = incoming;
    // As local model servers do, so that an extension with no permission for this origin can call it.
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "*");
    response.setHeader("access-control-expose-headers", "*");
    if (method === "OPTIONS") return void response.writeHead(204).end();
    if (method === "GET" && path.endsWith("/models")) {
      return sendJson(response, 200, { object: "list", data: [{ id: "scripted", object: "model" }] });
    }

    const raw = await readText(incoming);
    const receivedAt = Date.now();
    const id = crypto.randomUUID();
    let reply: Reply = {};
    this.exchanges.set(id, async ({ messages: all, tools = [] }) => {
      const isSystem = ({ role }: ChatMessage): boolean => ["system", "developer"].includes(role);
      const messages = all.filter((message) => !isSystem(message));
      const texts = messages.map(textOf);
      const request: ModelRequest = {
        ...{ path, headers, raw, body: JSON.parse(raw), messages, aborted: response.destroyed, receivedAt },
        system: all.filter(isSystem).map(textOf).join("\n"),
        toolNames: tools.map((tool) => tool.function?.name),
        text: texts.join("\n"),
        lastText: texts.at(-1) ?? "",
      };
      response.once("finish", () => {
        request.answeredAt = Date.now();
      });
      response.once("close", () => {
        request.aborted = !response.writableEnded;
      });
      reply = await this.replyTo(request);
      return reply;
    });
    const formatted = await fetch(this.formats.url + path, {
      method,
      headers: { "content-type": "application/json", "x-aimock-context": id },
      body: raw || undefined,
    }).finally(() => this.exchanges.delete(id));
    await relay(formatted, response, reply);
  }
}

/** aimock reports no cached tokens, so they are written in beside its count of input tokens, in place of its zeros. */
function withCacheRead(body: string, url: string, cached: number, written = 0): string {
  const bare = body.replace(/,"cache_\w+_input_tokens":0|,"input_tokens_details":\{[^}]*\}/g, "");
  return bare.replace(/"(prompt_tokens|input_tokens|promptTokenCount)":(\d+)/g, (count, name, total) => {
    if (url.endsWith("/messages"))
      return `"input_tokens":${total - cached - written},"cache_read_input_tokens":${cached},"cache_creation_input_tokens":${written}`;
    if (name === "promptTokenCount") return `${count},"cachedContentTokenCount":${cached}`;
    return `${count},"${name}_details":{"cached_tokens":${cached}}`;
  });
}

async function relay(formatted: Response, response: ServerResponse, reply: Reply): Promise<void> {
  // Latin-1 keeps every byte of Bedrock's binary stream.
  const plain = Buffer.from(await formatted.arrayBuffer()).toString("latin1");
  const body = reply.usage?.cacheRead
    ? withCacheRead(plain, formatted.url, reply.usage.cacheRead, reply.usage.cacheWrite)
    : plain;
  const type = formatted.headers.get("content-type") ?? "application/json";
  const chunks = type.includes("text/event-stream") ? body.split(/(?<=\n\r?\n)/) : (body.match(/.{1,64}/gs) ?? []);
  await reply.hold?.pass();
  response.writeHead(formatted.status, {
    "content-type": type,
    ...(reply.error && { "retry-after": String(reply.error.retryAfter ?? 0) }),
  });
  for (const [index, chunk] of chunks.entries()) {
    if (index === Math.floor(chunks.length / 2)) {
      await reply.holdMidway?.pass();
      // Closing the socket this way still delivers what was written.
      if (reply.cut === "drop") return void response.socket?.end();
      if (reply.cut === "end") break;
    }
    if (response.destroyed) return;
    await new Promise((resolve) => response.write(chunk, "latin1", resolve));
    if (reply.chunkDelayMs) await delay(reply.chunkDelayMs);
  }
  response.end();
}
