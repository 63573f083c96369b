import chalk from "chalk";
import type { ModelChoice } from "@/agent/models";
import { canUndo } from "@/changes/change";
import { CHAT_COMMANDS, type SlashCommand } from "@/chat/slash-commands";
import { PerchError } from "@/lib/problem";
import type { TerminalChat } from "./terminal-chat";
import { brief, marked } from "./text";

const CHATS_LISTED = 200;

const KEYS = [
  "Enter sends, or queues during a turn. Ctrl+J starts a new line.",
  "↑ brings back earlier messages. Tab completes a command.",
  "Ctrl+C stops the turn, and again leaves.",
];

export const COMMANDS: readonly SlashCommand[] = [
  { name: "help", description: "List the commands, skills and keys" },
  ...CHAT_COMMANDS,
  { name: "clear", description: "Clear the screen and start a new chat" },
  { name: "temporary", description: "Start a chat that is never stored" },
  { name: "sessions", description: "Open an earlier chat; words after it search" },
  { name: "model", description: "Choose a model, or name one" },
  { name: "retry", description: "Go on after a failure, or answer again" },
  { name: "undo", description: "Undo this chat's latest change" },
  { name: "rate", description: "Rate the last answer: up, down or none" },
  { name: "exit", description: "Leave" },
];

function help({ output, skills }: TerminalChat): void {
  const width = output.width();
  for (const group of [COMMANDS, skills]) {
    const column = Math.max(...group.map(({ name }) => name.length)) + 3;
    const line = ({ name, description }: SlashCommand): string =>
      chalk.cyan(brief(`/${name}`, column).padEnd(column)) + brief(description, Math.max(1, width - column));
    output.print(group.map(line));
  }
  output.print(KEYS.flatMap((text) => marked("", text, width, chalk.dim)));
}

async function sessions(chat: TerminalChat, search: string): Promise<void> {
  const { engine, chatId } = chat.session;
  const listings = await engine.listChats({ phoenix: chat.setup.phoenix, search, limit: CHATS_LISTED });
  const items = listings
    .filter(({ id }) => id !== chatId)
    .map(({ id, title, updatedAt }) => ({
      id,
      label: title,
      hint: new Date(updatedAt).toLocaleString("en", {
        month: "short",
        day: "numeric",
        hour: "numeric",
        minute: "2-digit",
      }),
    }));
  if (items.length === 0)
    return chat.output.note(search ? `No other chat has “${search}”.` : "There is no other chat.");
  const picked = await chat.pick("Open a chat", items);
  if (picked) await chat.switchTo({ storedId: picked.id });
}

async function findModel(chat: TerminalChat, words: string): Promise<ModelChoice | undefined> {
  const { setup } = chat;
  if (words) {
    const [model, provider] = words.split(/\s+/, 2).toReversed();
    return setup.chooseModel({ provider, model });
  }
  const items = (await setup.listModels()).map((model) => ({ model, label: model.name, hint: model.provider }));
  if (items.length === 0) throw new PerchError("model-setup", "The provider lists no models. Name one: /model NAME");
  return (await chat.pick("Choose a model", items))?.model;
}

async function model(chat: TerminalChat, words: string): Promise<void> {
  const chosen = await findModel(chat, words);
  if (!chosen) return;
  const { engine, chatId } = chat.session;
  if (!chat.options.skipModelPreflight) await engine.testModel(chosen, chat.setup.phoenix);
  await engine.configure(chatId, { model: chosen });
  chat.chosenModel = chosen;
  chat.output.note(`The model is now ${chosen.name}.`);
}

async function undo({ session: { engine, chatId }, setup: { phoenix }, output }: TerminalChat): Promise<void> {
  const changes = await engine.changes.listChanges({ phoenix, chatId });
  const latest = changes.find((change) => change.state === "applied" || canUndo(change));
  if (!latest) return output.note("This chat has no applied change.");
  await engine.changes.undoChange(latest.id);
  output.note(`Undone: ${latest.title}`);
}

async function rate({ session: { engine, chatId, messages }, output }: TerminalChat, words: string): Promise<void> {
  const rating = words.toLowerCase();
  if (rating !== "up" && rating !== "down" && rating !== "none")
    throw new PerchError("invalid", "Write /rate up, /rate down or /rate none.");
  const answer = messages.findLast(({ role }) => role === "assistant");
  if (!answer?.metadata?.traceId)
    throw new PerchError("invalid", "Only a recorded answer can be rated. Start perch with --ingest-traces.");
  await engine.rate(chatId, answer.id, rating === "none" ? null : rating);
  output.note(rating === "none" ? "The answer has no rating." : `Rated ${rating} on its trace.`);
}

type Action = (chat: TerminalChat, words: string) => void | Promise<void>;

function whenIdle(action: Action): Action {
  return (chat, words) => {
    if (chat.session.isBusy) throw new PerchError("invalid", "A turn is under way. Wait, or stop it with Ctrl+C.");
    return action(chat, words);
  };
}

/** Words after the command are the new chat's first message. */
function starts(how: Parameters<TerminalChat["switchTo"]>[0]): Action {
  return whenIdle(async (chat, words) => {
    await chat.switchTo(how);
    if (words) await chat.send(words);
  });
}

/** `/compact` and skills have none: the engine reads them from the message. */
const ACTIONS = new Map<string, Action>([
  ["help", help],
  ["new", starts({})],
  ["clear", starts({ clearsScreen: true })],
  ["temporary", starts({ temporary: true })],
  ["sessions", whenIdle(sessions)],
  ["model", whenIdle(model)],
  ["retry", whenIdle(({ session }) => session.engine.retry(session.chatId))],
  ["undo", whenIdle(undo)],
  ["rate", whenIdle(rate)],
  ["exit", (chat) => chat.leave()],
]);

/** Runs a command, or sends a message. A path such as `/projects/abc` is a message. */
export async function submit(chat: TerminalChat, text: string): Promise<void> {
  const [, typed, words = ""] = /^\/([\w-]+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  const name = typed?.toLowerCase();
  const action = name && ACTIONS.get(name);
  if (action) {
    chat.output.note(`❯ /${name}`);
    return action(chat, words);
  }
  if (name && ![...COMMANDS, ...chat.skills].some((known) => known.name === name))
    throw new PerchError("invalid", `There is no /${typed}. See /help.`);
  return chat.send(text);
}
