import { expect, test } from "vitest";
import { agentSpan, buildTrace, llmSpan, retrieverSpan } from "@/scripts/lib/trace-builder";
import { plainSpan, tell, tellSpans } from "./helpers";

const json = JSON.stringify;
const PNG = "iVBORw0KGgo+".repeat(1000);

const WEATHER = [
  "system: Be brief.",
  "user: Weather in Oslo?",
  'call weather: {"city":"Oslo"}',
  "result: Snow",
  "assistant: It snows.",
];

test("reads the Vercel AI SDK, and counts tokens once", () => {
  const asked = [
    { role: "system", content: "Be brief." },
    { role: "user", content: [{ type: "text", text: "Weather in Oslo?" }] },
  ];
  const call = { toolCallId: "c1", toolName: "weather" };
  const answered = [
    ...asked,
    { role: "assistant", content: [{ type: "tool-call", ...call, input: { city: "Oslo" } }] },
    { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: "Snow" } }] },
  ];
  const provider = (messages: object[], response: object) =>
    plainSpan("ai.generateText.doGenerate", {
      "ai.model.id": "gpt-x",
      "ai.prompt.messages": json(messages),
      "ai.prompt.tools": [json({ type: "function", name: "weather" })],
      "ai.usage.promptTokens": 10,
      "ai.usage.completionTokens": 1,
      ...response,
    });
  const outer = {
    "ai.prompt": json({ system: "Be brief.", prompt: "Weather in Oslo?" }),
    "ai.response.text": "It snows.",
    "ai.usage.promptTokens": 20,
  };
  const { story, text } = tell(
    plainSpan("ai.generateText", outer, [
      provider(asked, { "ai.response.toolCalls": json([{ ...call, input: '{"city":"Oslo"}' }]) }),
      plainSpan("ai.toolCall", {
        "ai.toolCall.name": "weather",
        "ai.toolCall.args": '{"city": "Oslo"}',
        "ai.toolCall.result": '"Snow"',
      }),
      provider(answered, { "ai.response.text": "It snows.", "ai.response.finishReason": "length" }),
    ]),
  );
  expect(story).toEqual(["tools: weather", ...WEATHER]);
  expect(text).toContain("0 errors, 20→2 tokens");
  expect(text).toContain("finish reason: length");
});

test("reads gen_ai messages as JSON", () => {
  const messages = [
    { role: "user", parts: [{ type: "text", content: "Weather in Oslo?" }] },
    { role: "assistant", parts: [{ type: "tool_call", id: "c1", name: "weather", arguments: { city: "Oslo" } }] },
    { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "Snow" }] },
  ];
  const { story } = tell(
    plainSpan("chat", {
      "gen_ai.system_instructions": json([{ type: "text", content: "Be brief." }]),
      "gen_ai.input.messages": json(messages),
      "gen_ai.output.messages": json([{ role: "assistant", parts: [{ type: "text", content: "It snows." }] }]),
    }),
  );
  expect(story).toEqual(WEATHER);
});

test("reads gen_ai messages as events", () => {
  const { spans } = buildTrace(plainSpan("chat", { "gen_ai.request.model": "gpt-x" }));
  const call = { id: "c1", function: { name: "weather", arguments: '{"city":"Oslo"}' } };
  const events = [
    { name: "gen_ai.system.message", attributes: { content: "Be brief." } },
    { name: "gen_ai.user.message", attributes: { "gen_ai.event.content": json({ content: "Weather in Oslo?" }) } },
    { name: "gen_ai.assistant.message", attributes: { tool_calls: json([call]) } },
    { name: "gen_ai.tool.message", attributes: { id: "c1", content: "Snow" } },
    { name: "gen_ai.choice", attributes: { finish_reason: "content_filter", "message.content": "It snows." } },
  ];
  const { story, text } = tellSpans([{ ...spans[0]!, events }]);
  expect(story).toEqual(WEATHER);
  expect(text).toContain("finish reason: content_filter");
});

test("reads Anthropic's content blocks from the raw request and response", () => {
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
  const input = {
    system: [{ type: "text", text: "Be brief." }],
    messages: [
      { role: "user", content: [{ type: "text", text: "Where is this?" }, image] },
      { role: "assistant", content: [{ type: "tool_use", id: "t1", name: "locate", input: {} }] },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "t1", is_error: true, content: [{ type: "text", text: "No GPS" }] },
        ],
      },
    ],
  };
  const output = {
    role: "assistant",
    stop_reason: "max_tokens",
    content: [
      { type: "thinking", thinking: "Fjords.", signature: "abc" },
      { type: "text", text: "Norw" },
    ],
  };
  const { story, text } = tell({ name: "Messages", kind: "LLM", input, output });
  expect(story).toEqual([
    "system: Be brief.",
    "user: Where is this?\n[image/png, 9 KB]",
    "call locate: {}",
    "result error: No GPS",
    "reasoning: Fjords.",
    "assistant: Norw",
  ]);
  expect(text).toContain("finish reason: max_tokens");
});

test("reads nested attributes like dotted ones", () => {
  const llm = {
    input_messages: [{ message: { role: "user", content: "Hi" } }],
    output_messages: [{ message: { role: "assistant", content: "Hello" } }],
  };
  expect(tell({ name: "chat", kind: "LLM", attributes: { llm } }).story).toEqual(["user: Hi", "assistant: Hello"]);
});

test("takes messages from the request body when the SDK dropped attributes", () => {
  const span = llmSpan("Second", "Reply");
  const messages = [
    { role: "user", content: "First" },
    { role: "user", content: "Second" },
  ];
  expect(tell({ ...span, input: { messages } }).story).toEqual(["user: First", "user: Second", "assistant: Reply"]);
});

test("shows each retrieved and reranked document's rank, id and score, also where its text repeats", () => {
  const content = "Refunds take five working days. ".repeat(10);
  const document = (list: string, score: number) => ({
    [`reranker.${list}.0.document.id`]: "faq-1",
    [`reranker.${list}.0.document.content`]: content,
    [`reranker.${list}.0.document.score`]: score,
  });
  const attributes = {
    "reranker.query": "refund time",
    ...document("input_documents", 0.5),
    ...document("output_documents", 0),
  };
  const { text } = tell(
    agentSpan("rag", {
      children: [
        retrieverSpan("refunds", [{ id: "faq-1", content, score: 0.5 }]),
        { name: "rerank", kind: "RERANKER", attributes },
        retrieverSpan("unicorns", []),
      ],
    }),
  );
  expect(text).toContain(`query: refunds\ndocument (rank 1, id faq-1, score 0.5): ${content.trim()}\n`);
  expect(text).toMatch(
    /query: refund time\n.*\ndocument \(reranked, rank 1, id faq-1, score 0\): \[same as document in/,
  );
  expect(text).toContain("query: unicorns\noutput: no documents");
});

test("falls back to input and output, then to attributes", () => {
  const { story } = tell(
    agentSpan("app", {
      children: [
        { name: "oracle", kind: "LLM", input: { q: "Why?" }, output: "Because." },
        { name: "rank", kind: "CHAIN", input: "Because.", output: { answer: "Because.", approved: false } },
        plainSpan("acme.step", { "acme.said": "Hello", "http.method": "GET" }),
        plainSpan("future", { "gen_ai.dialogue.turn": "Goodbye" }),
        plainSpan("GET", { "http.method": "GET" }),
      ],
    }),
  );
  expect(story).toEqual([
    'input: {"q":"Why?"}',
    "output: Because.",
    'output: {"answer":"Because.","approved":false}',
    'attributes: {"acme.said":"Hello"}',
    'attributes: {"gen_ai.dialogue.turn":"Goodbye"}',
  ]);
});

test("shows the plumbing of a trace that has nothing else", () => {
  const { text } = tell(
    plainSpan("GET /", { "http.status_code": 200 }, [plainSpan("SELECT", { "db.statement": "select 1" })]),
  );
  expect(text).toContain('attributes: {"http.status_code":200}');
  expect(text).toContain('attributes: {"db.statement":"select 1"}');
});

test("gives a sentence and a short note for a megabyte of image", () => {
  const { story } = tell(llmSpan(`What is this? data:image/jpeg;base64,${PNG.repeat(112)}`, "A cat."));
  expect(story).toEqual(["user: What is this? [image/jpeg, 1.0 MB]", "assistant: A cat."]);
  expect(tell(llmSpan(PNG.repeat(2000), "ACGT".repeat(500))).story).toEqual([
    "user: [base64 data, 18.0 MB]",
    `assistant: ${"ACGT".repeat(500)}`,
  ]);
});
