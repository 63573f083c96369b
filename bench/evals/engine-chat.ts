import { createBackend } from "@/agent/backend";
import type { Credentials, ModelChoice } from "@/agent/models";
import type { Usage } from "@/agent/protocol";
import { ChatEngine } from "@/chat/engine";
import { contextFromUrl } from "@/page/routes";
import { clientFor } from "@/scripts/lib/phoenix-seeder";
import type { Shell } from "@/shell/types";
import type { Skill } from "@/skills/skill";
import { totalOf, usageIn } from "./spending";
import { NO_TAB } from "./task";
import type { Chat, ChatView } from "./user";

/** The Perch under test. */
export interface Subject {
  phoenixUrl: string;
  model: ModelChoice;
  credentials: Credentials;
  maxTurnTokens: number;
  skills: readonly Skill[];
  openShell(): Shell;
}

/** The real engine, backend and shell, in this process. Every model call is counted, a scan's too. */
export async function openEngineChat(subject: Subject, path: string): Promise<Chat> {
  const { phoenixUrl, model, credentials, maxTurnTokens, skills, openShell } = subject;
  const backend = createBackend({ credentials: () => credentials, phoenix: clientFor });
  const calls: Promise<Usage | undefined>[] = [];
  const engine = new ChatEngine({
    async backend(url, init) {
      const response = await backend(new Request(url, init));
      calls.push(usageIn(response));
      return response;
    },
    phoenix: (baseUrl) => ({ baseUrl, fetch }),
    openShell,
    preferences: async () => ({
      model,
      maxTurnTokens,
      skills,
      temporaryByDefault: true,
      toolsOff: ["page", "show", "delegate", "search_phoenix"],
      mcpServers: [],
    }),
  });
  const chatId = await engine.createChat(phoenixUrl);
  // A chat that has a title spends no model call on one.
  await engine.configure(chatId, { title: "Eval" });
  const seen: Omit<ChatView, "changes"> = { messages: [] };
  await engine.watch(chatId, ({ record = seen.record, messages }) => {
    seen.record = record;
    if (messages) seen.messages = [...seen.messages.slice(0, messages.from), ...messages.items];
  });
  const desk = engine.changes;
  return {
    send: (input) => engine.send(chatId, { ...input, page: contextFromUrl(phoenixUrl, phoenixUrl + path) }),
    view: async () => ({ ...seen, changes: await desk.listChanges({ phoenix: phoenixUrl, chatId }) }),
    answer: ({ id }, answers) => engine.answer(chatId, id, answers),
    decide: ({ id, revision }, accepts) => (accepts ? desk.acceptChange(id, revision) : desk.rejectChange(id)),
    tab: async () => NO_TAB,
    spent: async () => totalOf(await Promise.all(calls)),
    close: () => engine.close(),
  };
}
