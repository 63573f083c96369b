import { getToolName } from "ai";
import { z } from "zod";
import { createBackend } from "@/agent/backend";
import { isWaiting } from "@/changes/change";
import { reportChange } from "@/changes/report";
import { ChatEngine } from "@/chat/engine";
import { type ToolCall, toolCallsOf } from "@/chat/messages";
import type { ChatUpdate } from "@/chat/types";
import { PerchError, toProblem } from "@/lib/problem";
import { clip, oneLine } from "@/lib/text";
import { PhoenixClient } from "@/phoenix/client";
import { builtInSkills } from "@/skills/built-in";
import { decideChange } from "./approve";
import { withAbsoluteLinks } from "./links";
import { chooseModel } from "./model-options";
import { type CliOptions, connectionOf, pageOf } from "./options";
import { openNodeShell } from "./shell";
import { print, printError } from "./terminal";

const STEP_LENGTH = 200;

/** A chart has nowhere to appear. */
const TOOLS_OFF = ["page", "show"];

function describeStep(call: ToolCall): string {
  const command = z.object({ command: z.string() }).safeParse(call.input).data?.command;
  return clip(oneLine(command ? `$ ${command}` : `${getToolName(call)} ${JSON.stringify(call.input)}`), STEP_LENGTH);
}

/** Reports each step on stderr, and skips the questions, which nobody is there to answer. */
function follow(engine: ChatEngine): (update: ChatUpdate) => void {
  const seen = new Set<string>();
  const isNew = (id: string): boolean => !seen.has(id) && seen.add(id).has(id);
  return ({ chatId, record, messages }) => {
    for (const message of messages?.items ?? []) {
      for (const call of toolCallsOf(message)) {
        if (call.state !== "input-streaming" && isNew(`${message.id} ${call.toolCallId}`))
          printError(`${describeStep(call)}\n`);
      }
    }
    for (const { id } of record?.questions ?? []) if (isNew(id)) void engine.answer(chatId, id, null);
  };
}

/** Decides each change that the turn waits for, one at a time. */
function decideChanges({ changes: desk }: ChatEngine, options: CliOptions): void {
  const seen = new Set<string>();
  let queue = Promise.resolve();
  desk.watch((change) => {
    const { id } = change;
    if (!isWaiting(change) || seen.has(id)) return;
    seen.add(id);
    queue = queue
      .then(async () => printError(`${reportChange(await decideChange(desk, id, options))}\n`))
      .catch((error: unknown) => desk.rejectChange(id, toProblem(error).message));
  });
}

/** Runs `perch -p`, and resolves with its exit code. */
export async function runOneTurn(text: string, options: CliOptions): Promise<number> {
  if (!text.trim()) throw new PerchError("invalid", "The prompt is empty. Write a question after -p.");
  const phoenix = connectionOf(options);
  const page = await pageOf(options, phoenix);
  const { model, credentials } = chooseModel(options, process.env);
  const { maxTurnTokens } = options;
  const backend = createBackend({ credentials: () => credentials, phoenix: () => new PhoenixClient(phoenix) });
  const engine = new ChatEngine({
    backend: (url, init) => backend(new Request(url, init)),
    phoenix: () => phoenix,
    openShell: () => openNodeShell(),
    preferences: async () => ({
      model,
      maxTurnTokens,
      temporaryByDefault: true,
      toolsOff: TOOLS_OFF,
      skills: builtInSkills,
      mcpServers: [],
    }),
  });

  try {
    const chatId = await engine.createChat(phoenix.baseUrl);
    // A chat that has a title spends no model call on one.
    await engine.configure(chatId, { title: "perch -p" });
    await engine.watch(chatId, follow(engine));
    decideChanges(engine, options);
    await engine.send(chatId, { text, page });
    const { record, answer } = await engine.whenIdle(chatId);
    if (record.problem) throw new PerchError(record.problem.kind, record.problem.message);
    print(`${withAbsoluteLinks(answer, phoenix.baseUrl).trim()}\n`);
    return 0;
  } finally {
    await engine.close();
  }
}
