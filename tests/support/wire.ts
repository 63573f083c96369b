import { text as readText } from "node:stream/consumers";
import { encodeEventStreamMessage, MCPMock } from "@copilotkit/aimock";
import { sendJson, serveOnLoopback } from "@/scripts/lib/loopback";

// Replies spelled out as each provider sends them, for what the scripted model cannot say.

export interface Canned {
  status?: number;
  headers?: Record<string, string>;
  body: string | Buffer | object;
}

/** Answers each request with the next of `replies`, and a 404 when they run out. */
export async function startCanned(...replies: Canned[]) {
  const requests: { path: string; headers: Record<string, unknown>; raw: string }[] = [];
  const server = await serveOnLoopback(async (request, response) => {
    requests.push({ path: request.url!, headers: request.headers, raw: await readText(request) });
    const { status = 200, headers, body } = replies.shift() ?? { status: 404, body: "" };
    for (const [name, value] of Object.entries(headers ?? {})) response.setHeader(name, value);
    if (typeof body === "string" || Buffer.isBuffer(body)) response.writeHead(status).end(body);
    else sendJson(response, status, body);
  });
  return { ...server, replies, requests };
}

export function events(...items: object[]): Canned {
  const body = items.map((item) => `data: ${JSON.stringify(item)}\n\n`).join("");
  return { headers: { "content-type": "text/event-stream" }, body };
}

type AnthropicBlock = [start: object, ...deltas: object[]];

export const anthropicStart = {
  type: "message_start",
  message: {
    id: "msg_1",
    model: "claude-opus-5",
    usage: { input_tokens: 10, cache_read_input_tokens: 900, cache_creation_input_tokens: 90 },
  },
};

export function anthropicReply(stopReason: string, ...blocks: AnthropicBlock[]): Canned {
  return events(
    anthropicStart,
    ...blocks.flatMap(([start, ...deltas], index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: stopReason }, usage: { output_tokens: 5 } },
    { type: "message_stop" },
  );
}

export const responseCreated = {
  type: "response.created",
  response: { id: "resp_1", created_at: 1, model: "gpt-5.5" },
};

export function responsesReply(items: [item: object, ...between: object[]][], incompleteReason?: string): Canned {
  const usage = { input_tokens: 1000, input_tokens_details: { cached_tokens: 900 }, output_tokens: 5 };
  return events(
    responseCreated,
    ...items.flatMap(([item, ...between], output_index) => [
      { type: "response.output_item.added", output_index, item },
      ...between.map((event) => ({ output_index, ...event })),
      { type: "response.output_item.done", output_index, item },
    ]),
    incompleteReason
      ? { type: "response.incomplete", response: { usage, incomplete_details: { reason: incompleteReason } } }
      : { type: "response.completed", response: { usage } },
  );
}

export function geminiReply(parts: object[], candidate: object = {}): Canned {
  return events({
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP", ...candidate }],
    usageMetadata: { promptTokenCount: 1000, cachedContentTokenCount: 900, candidatesTokenCount: 5 },
  });
}

function bedrockReply(...items: [type: string, payload: object][]): Canned {
  const usage = { inputTokens: 10, outputTokens: 5, cacheReadInputTokens: 900, cacheWriteInputTokens: 90 };
  const all: typeof items = [...items, ["messageStop", { stopReason: "tool_use" }], ["metadata", { usage }]];
  return {
    headers: { "content-type": "application/vnd.amazon.eventstream" },
    body: Buffer.concat(all.map(([type, payload]) => encodeEventStreamMessage(type, payload))),
  };
}

export const SIGNATURE = "U2lnbmVk+/8=";
export const THOUGHT = "Let me look.";

/** For each family of providers: signed reasoning, then this call. 900 of its 1,000 input tokens were cached. */
export function signedCalls(name: string, input: object) {
  const json = JSON.stringify(input);
  return {
    anthropic: anthropicReply(
      "tool_use",
      [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: THOUGHT },
        { type: "signature_delta", signature: SIGNATURE },
      ],
      [
        { type: "tool_use", id: "toolu_01", name, input: {} },
        { type: "input_json_delta", partial_json: json },
      ],
    ),
    openai: responsesReply([
      [{ type: "reasoning", id: "rs_1", encrypted_content: SIGNATURE }],
      [{ type: "function_call", id: "fc_1", call_id: "call_1", name, arguments: json, status: "completed" }],
    ]),
    google: geminiReply([
      { text: THOUGHT, thought: true },
      { functionCall: { name, args: input }, thoughtSignature: SIGNATURE },
    ]),
    bedrock: bedrockReply(
      ["contentBlockDelta", { contentBlockIndex: 0, delta: { reasoningContent: { text: THOUGHT } } }],
      ["contentBlockDelta", { contentBlockIndex: 0, delta: { reasoningContent: { signature: SIGNATURE } } }],
      ["contentBlockStop", { contentBlockIndex: 0 }],
      ["contentBlockStart", { contentBlockIndex: 1, start: { toolUse: { toolUseId: "tooluse_1", name } } }],
      ["contentBlockDelta", { contentBlockIndex: 1, delta: { toolUse: { input: json } } }],
      ["contentBlockStop", { contentBlockIndex: 1 }],
    ),
    // As Gemini signs a call behind an OpenAI-compatible gateway, under an id in Kimi's style.
    compatible: events(
      { choices: [{ delta: { reasoning_content: THOUGHT } }] },
      {
        choices: [
          {
            delta: {
              tool_calls: [
                {
                  index: 0,
                  id: "functions.bash:0",
                  function: { name, arguments: json },
                  extra_content: { google: { thought_signature: SIGNATURE } },
                },
              ],
            },
            finish_reason: "tool_calls",
          },
        ],
        usage: { prompt_tokens: 1000, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 900 } },
      },
    ),
  };
}

/** The call's command fails. */
export const SIGNED_CALLS = signedCalls("bash", { command: "cat missing.txt" });

export const SOURCE = { url: "https://example.com/evals", title: "A guide to evals" };

const found = "Evals are tests.";
const citation = { ...SOURCE, type: "url_citation", start_index: 0, end_index: 5 };

export const WEB_SEARCHES = {
  anthropic: anthropicReply(
    "end_turn",
    [
      { type: "server_tool_use", id: "srvtoolu_01", name: "web_search", input: {} },
      { type: "input_json_delta", partial_json: '{"query":"evals"}' },
    ],
    [
      {
        type: "web_search_tool_result",
        tool_use_id: "srvtoolu_01",
        content: [{ type: "web_search_result", ...SOURCE, encrypted_content: SIGNATURE, page_age: null }],
      },
    ],
    [
      { type: "text", text: "" },
      { type: "text_delta", text: found },
    ],
  ),
  openai: responsesReply([
    [{ type: "web_search_call", id: "ws_1", status: "completed", action: { type: "search", query: "evals" } }],
    [
      { type: "message", id: "msg_1" },
      { type: "response.output_text.delta", item_id: "msg_1", delta: found },
      { type: "response.output_text.annotation.added", item_id: "msg_1", annotation: citation },
    ],
  ]),
  google: geminiReply(
    [
      {
        toolCall: { toolType: "GOOGLE_SEARCH_WEB", args: { queries: ["evals"] }, id: "s1" },
        thoughtSignature: SIGNATURE,
      },
      { toolResponse: { toolType: "GOOGLE_SEARCH_WEB", response: { search_suggestions: "" }, id: "s1" } },
      { text: found },
    ],
    { groundingMetadata: { groundingChunks: [{ web: { uri: SOURCE.url, title: SOURCE.title } }] } },
  ),
};

/** A docs MCP server that answers each search with `search`. */
export async function startDocsServer(search: (query: string) => string) {
  const queries: unknown[] = [];
  const mcp = new MCPMock()
    .addTool({ name: "get_page", inputSchema: { type: "object" } })
    .addTool({ name: "search_phoenix", inputSchema: { type: "object" } })
    .onToolCall("search_phoenix", (input: any) => {
      queries.push(input);
      return search(input.query);
    });
  return { url: await mcp.start(), queries, close: () => mcp.stop() };
}
