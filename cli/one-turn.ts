import { getToolName } from "ai";
import { z } from "zod";
import { isWaiting } from "@/changes/change";
import { reportChange } from "@/changes/report";
import { ChatEngine } from "@/chat/engine";
import { type ToolCall, toolCallsOf } from "@/chat/messages";
import type { ChatUpdate } from "@/chat/types";
import { withAbsoluteLinks } from "@/lib/markdown";
import { PerchError, toProblem } from "@/lib/problem";
import { clip, oneLine } from "@/lib/text";
import { decideChange } from "./approve";
import { setUp } from "./host";
import { latestChat } from "./latest-chat";
import type { CliOptions } from "./options";
import { print, printError } from "./terminal";

const STEP_LENGTH = 200;

function describeStep(call: ToolCall): string {
  const command = z.object({ command: z.string() }).safeParse(call.input).data?.command;
  return clip(oneLine(command ? `$ ${command}` : `${getToolName(call)} ${JSON.stringify(call.input)}`), STEP_LENGTH);
}

/** Reports each step on stderr, and skips the questions, which nobody is there to answer. */
function follow(engine: ChatEngine): (update: ChatUpdate) => void {
  const seen = new Set<string>();
  const isNew = (id: string): boolean => !seen.has(id) && seen.add(id).has(id);
  let earlier: number | undefined;
  let hasBegun = false;
  return ({ chatId, record, messages }) => {
    earlier ??= messages?.items.length ?? 0;
    for (const message of messages?.items.slice(Math.max(0, earlier - messages.from)) ?? []) {
      for (const call of toolCallsOf(message)) {
        if (call.state !== "input-streaming" && isNew(`${message.id} ${call.toolCallId}`))
          printError(`${describeStep(call)}\n`);
      }
    }
    hasBegun ||= record?.activity === "working";
    if (record?.traceProblem && hasBegun && isNew(record.traceProblem)) printError(`perch: ${record.traceProblem}\n`);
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
  const { host, phoenix, page, model } = await setUp(options, { interactive: false });
  const engine = new ChatEngine(host);

  try {
    const chatId = await (options.continue ? latestChat(engine, phoenix) : engine.createChat(phoenix));
    await engine.configure(chatId, {
      ...(options.enableWebAccess && { webSearch: true }),
      // Whatever an earlier run allowed, only `decideChange` applies a change.
      bypass: false,
      // A temporary chat is never traced.
      ...((options.ingestTraces || options.exportRemoteTraces) && { temporary: false }),
      // A chat that has a title spends no model call on one.
      ...(!options.continue && { title: "perch -p" }),
      ...((options.model ?? options.provider) && { model }),
    });
    await engine.watch(chatId, follow(engine));
    decideChanges(engine, options);
    await engine.send(chatId, { text, page });
    const { record, answer } = await engine.whenIdle(chatId);
    if (record.problem) throw new PerchError(record.problem.kind, record.problem.message);
    print(`${withAbsoluteLinks(answer, phoenix).trim()}\n`);
    return 0;
  } finally {
    await engine.close();
  }
}
