import { z } from "zod";

const contentPart = z.object({ type: z.string(), text: z.string().optional() });
const toolCall = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });
const message = z.object({
  role: z.string(),
  content: z.union([z.string(), z.array(contentPart)]).nullish(),
  tool_calls: z.array(toolCall).nullish(),
  tool_call_id: z.string().nullish(),
});
const tool = z.object({
  function: z.object({ name: z.string(), description: z.string().optional(), parameters: z.unknown().optional() }),
});

export const requestSchema = z.object({
  model: z.string().default("manual"),
  stream: z.boolean().nullish(),
  messages: z.array(message),
  tools: z.array(tool).default([]),
});

export type ChatRequest = z.infer<typeof requestSchema>;

function messageSection({ role, content, tool_calls, tool_call_id }: z.infer<typeof message>): string {
  const parts = typeof content === "string" ? [content] : (content ?? []).map(({ type, text }) => text ?? `[${type}]`);
  const calls = (tool_calls ?? []).map(({ id, function: call }) => `@call ${call.name} (${id})\n${call.arguments}`);
  return [`===== ${role}${tool_call_id ? ` (${tool_call_id})` : ""} =====`, ...parts, ...calls].join("\n");
}

/** A request as readable sections: one for each tool, then one for each message. */
export function sectionsOf({ tools, messages }: ChatRequest): string[] {
  const toolSections = tools.map(({ function: { name, description = "", parameters = {} } }) =>
    [`===== tool definition: ${name} =====`, description, JSON.stringify(parameters)].join("\n"),
  );
  return [...toolSections, ...messages.map(messageSection)];
}

/**
 * Marks where the request leaves the earlier one that it has most in common with. That is not always
 * the last one: titles and sub-agents come between the steps of a chat.
 */
export function renderRequest(sections: string[], earlier: ReadonlyMap<string, string[]>): string {
  let known = 0;
  let marker = ">>>>> NEW: all of this request";
  for (const [number, other] of earlier) {
    const firstChange = sections.findIndex((section, index) => section !== other[index]);
    const shared = firstChange === -1 ? sections.length : firstChange;
    if (shared === 0 || shared < known) continue;
    known = shared;
    marker = `>>>>> NEW: ${firstChange === -1 ? "nothing" : "what follows"}, since request ${number}`;
  }
  return `${sections.toSpliced(known, 0, marker).join("\n\n")}\n`;
}
