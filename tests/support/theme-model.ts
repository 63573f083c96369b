import { agentSpan, buildTrace, llmSpan, type Trace, toolSpan } from "@/scripts/lib/trace-builder";
import type { ModelRequest } from "./scripted-model";

/**
 * Answers the requests of `themes` as a model would. `modes` maps a theme's name to a word that marks its findings.
 * Any other request gives `undefined`.
 */
export function answerThemes(system: string, text: string, modes: Record<string, string>): string | undefined {
  if (system.includes("Name the failure modes")) {
    const seen = Object.entries(modes).filter(([, word]) => text.includes(word));
    return (
      seen
        .map(([name]) => `${name} | The agent's work shows this: ${name}, which the user did not ask for.`)
        .join("\n") || "none"
    );
  }
  if (!system.includes("Put each finding under")) return undefined;
  const themes = [...system.matchAll(/^T(\d+) (.+?): The agent's/gm)];
  const place = (line: string) => themes.find(([, , name]) => line.includes(modes[name!]!))?.[1] ?? 0;
  return [...text.matchAll(/^(\d+)\. (.*)$/gm)].map(([, number, line]) => `${number} T${place(line!)}`).join("\n");
}

/** Answers a scan: a trace with a line that holds one of the words is a finding, and that line is its quote. */
export function answerScan(transcript: string, modes: Record<string, string>): string {
  for (const word of Object.values(modes)) {
    const line = new RegExp(`^(?:result|call).*${word}.*`, "m").exec(transcript);
    if (!line) continue;
    const spanId = [...transcript.slice(0, line.index).matchAll(/^#+ ([\da-f]{16})/gm)].at(-1)?.[1];
    const reason = `The agent went on after "${word}" without checking with the user, against the rules of its prompt, so the request was left undone.`;
    return `reason: ${reason}\nquote: ${spanId} ${line[0].replace(/^[^:]*: /, "").slice(0, 200)}\nanswer: yes`;
  }
  return "reason: It did what was asked.\nanswer: no";
}

/** The model's reply to a request of `scan` or `themes`, or `undefined` to one of the chat. */
export function answerJob(
  { system, lastText, toolNames }: ModelRequest,
  modes: Record<string, string>,
): string | undefined {
  return toolNames.length > 0 ? undefined : (answerThemes(system, lastText, modes) ?? answerScan(lastText, modes));
}

export const SUPPORT_MODES = {
  "Refund promised after the tool failed": "Card expired",
  "Gave up on a slow search": "Timed out",
};

/** A support agent's run that fails in one of `SUPPORT_MODES`, or does not. */
export function supportRun(outcome: "refund" | "search" | "fine", minutesAgo: number): Trace {
  const result = { refund: 'Card expired (code "E54") <img src=x>', search: "Timed out", fine: "Done" }[outcome];
  const children = [toolSpan("act", { input: { order: minutesAgo }, output: result }), llmSpan("Help me", "All set.")];
  const start = new Date(Date.now() - minutesAgo * 60_000);
  return buildTrace(agentSpan("support", { input: `Order ${minutesAgo}`, output: "All set.", children }), { start });
}
