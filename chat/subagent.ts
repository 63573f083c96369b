import { getToolName } from "ai";
import { z } from "zod";
import type { SubagentProgress } from "@/tools/tool";
import { Briefer } from "./briefer";
import { ChatShell } from "./chat-shell";
import { ChatState } from "./chat-state";
import { newMessage, textOf, toolCallsOf } from "./messages";
import { newRecord } from "./record";
import type { TurnSetting } from "./turn";
import type { ChatMessage } from "./types";

const describedInputSchema = z.object({ summary: z.string() });

function progressOf(messages: readonly ChatMessage[]): SubagentProgress {
  const steps = messages.filter((message) => message.role === "assistant");
  const last = steps.at(-1);
  const call = last && toolCallsOf(last).at(-1);
  const activity = call
    ? (describedInputSchema.safeParse(call.input).data?.summary ?? `Running ${getToolName(call)}`)
    : "Thinking";
  return { steps: steps.length, activity };
}

/** Runs `task` as one turn of a throw-away chat, on the parent's page and a copy of its workspace. */
export async function runSubagent(
  parent: TurnSetting,
  runTurn: (setting: TurnSetting) => Promise<void>,
  task: string,
  onProgress: (progress: SubagentProgress) => void,
): Promise<string> {
  const { phoenix, page, temporary, model } = parent.state.record;
  const state = new ChatState({
    record: { ...newRecord(phoenix, temporary), page, model },
    messages: [newMessage("user", [{ type: "text", text: task }])],
    files: [...parent.state.files].map(([path, content]) => ({ position: 0, path, content })),
  });
  const shell = new ChatShell(state, parent.host, parent.shell.scans);
  const unwatch = state.watch(() => onProgress(progressOf(state.messages)));
  try {
    shell.warmUp();
    await runTurn({
      ...parent,
      mode: "subagent",
      approvals: undefined,
      state,
      shell,
      briefer: new Briefer(phoenix, parent.host),
    });
  } finally {
    unwatch();
    shell.close();
  }
  const answer = state.messages.at(-1);
  return (answer && textOf(answer)) || "(no answer)";
}
