import { z } from "zod";
import type { ChatQuery } from "@/chat/commands";
import { isAnswered, resultOf, toolCallsOf } from "@/chat/messages";
import type { ChatCommit, ChatStore, Sharing, StoredChat } from "@/chat/store";
import type { ChatListing, ChatMessage, ChatRecord } from "@/chat/types";
import { unlessMissing } from "@/lib/problem";
import {
  committedSchema,
  listingsSchema,
  MAX_PAGE_SIZE,
  SESSIONS_PATH,
  type Snapshot,
  sessionSchema,
  snapshotSchema,
  type ToolOutputs,
} from "./protocol";
import type { TeamServer } from "./team-server";
import { fromSnapshot, toStoredChat, toWireCommit } from "./wire";

const pathOf = (chatId: string, route = ""): string => `${SESSIONS_PATH}/${encodeURIComponent(chatId)}${route}`;

function outputsOf(step: ChatMessage): ToolOutputs["outputs"] {
  return toolCallsOf(step)
    .filter(isAnswered)
    .map((call) => {
      const { toolCallId } = call;
      return call.state === "output-error"
        ? { toolCallId, errorText: resultOf(call) }
        : { toolCallId, output: resultOf(call) };
    });
}

/** The user's chats on a team server. */
export class RemoteChatStore implements ChatStore, Sharing {
  readonly sharing: Sharing = this;
  readonly client: string;
  leaseMs = 0;
  #sequence = 0;

  constructor(private readonly server: TeamServer) {
    this.client = server.client;
  }

  async load(chatId: string): Promise<StoredChat | undefined> {
    const whole = await this.#snapshot(chatId);
    return whole && toStoredChat(whole);
  }

  async since(chatId: string, version: number): ReturnType<Sharing["since"]> {
    const snapshot = await this.#snapshot(chatId, version);
    return snapshot && fromSnapshot(snapshot);
  }

  async commit(commit: ChatCommit): Promise<number> {
    const { messages, ...rest } = toWireCommit(commit, ++this.#sequence);
    const [step, ...later] = commit.messages?.items ?? [];
    const [route, body] =
      commit.answersCalls && step && later.length === 0
        ? ["/tool_outputs", { ...rest, outputs: outputsOf(step), metadata: step.metadata }]
        : ["/commits", { ...rest, messages }];
    const done = await this.server.call(committedSchema, pathOf(commit.record.id, route), { method: "POST", body });
    this.leaseMs = done.leaseMs;
    return done.version;
  }

  async renew(chatId: string): Promise<void> {
    await this.server.call(z.unknown(), pathOf(chatId, "/lease"), { method: "PUT" });
  }

  async delete(chatId: string, version?: number): Promise<void> {
    await this.server.call(z.unknown(), pathOf(chatId), { method: "DELETE", query: { version } }).catch(unlessMissing);
  }

  /** Left out, `phoenix` means all of them. */
  async list({ limit = Infinity, ...query }: Partial<ChatQuery> & { unsettled?: true }): Promise<ChatListing[]> {
    const found: ChatListing[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.server.call(listingsSchema, SESSIONS_PATH, {
        query: { ...query, cursor, limit: Math.min(limit - found.length, MAX_PAGE_SIZE) },
      });
      found.push(...page.data);
      cursor = page.nextCursor ?? undefined;
    } while (cursor && found.length < limit);
    return found;
  }

  async unsettled(): Promise<ChatRecord[]> {
    const listed = await this.list({ unsettled: true });
    const sessions = listed.map(({ id }) => this.server.call(sessionSchema, pathOf(id)).catch(unlessMissing));
    return (await Promise.all(sessions)).flatMap((session) => (session ? fromSnapshot(session).record : []));
  }

  #snapshot(chatId: string, since?: number): Promise<Snapshot | undefined> {
    return this.server.call(snapshotSchema, pathOf(chatId, "/snapshot"), { query: { since } }).catch(unlessMissing);
  }
}
