import { pick, uniqBy } from "es-toolkit";
import { uint8ArrayToBase64 } from "uint8array-extras";
import type { ModelChoice } from "@/agent/models";
import type { ChangeDesk } from "@/changes/desk";
import type { ScanDesk } from "@/jobs/scan/desk";
import { PerchError } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import type { ShellOutput } from "@/shell/types";
import type { Answers } from "@/tools/tool";
import { askPlainly } from "./backend-call";
import { openChangeDesk } from "./change-desk";
import { fromChatFile, toChatFile } from "./chat-file";
import type { ChatCommands, ChatQuery } from "./commands";
import { copyChat } from "./copy-chats";
import { toMarkdown } from "./export-markdown";
import type { EngineHost } from "./host";
import { listingOf } from "./listing";
import { textOf } from "./messages";
import { OpenChats } from "./open-chats";
import { newRecord } from "./record";
import { branchAt, rewindTo } from "./rewind";
import { openScanDesk } from "./scans";
import { toTitle } from "./title";
import type { ChatListing, ChatOptions, ChatRecord, ChatUpdate, Rating, UserInput } from "./types";
import { forView } from "./view-update";

const MODEL_TEST_TIMEOUT_MS = 60_000;

/** Owns every chat's turn and history. Views send it commands, and mirror it through `watch`. */
export class ChatEngine implements ChatCommands {
  readonly changes: ChangeDesk;
  readonly scans: ScanDesk;
  readonly #chats: OpenChats;
  readonly #lastWatched = new Map<string, string>();
  readonly #unseen = new Set<string>();
  readonly #listWatchers = new Set<(unseen: number) => void>();

  constructor(private readonly host: EngineHost) {
    this.changes = openChangeDesk(host);
    this.scans = openScanDesk(host);
    this.#chats = new OpenChats(host, this.changes, this.scans, (record) => this.#noteRecord(record));
  }

  /** Picks up the scans and turns that the last engine left unfinished. */
  async recover(): Promise<void> {
    await this.scans.recover();
    for (const record of (await this.host.store?.unsettled()) ?? []) {
      this.#noteRecord(record.activity === "idle" ? record : (await this.#chats.get(record.id)).state.record);
    }
  }

  /** `watcher` first gets the whole chat, then each change. Resolves with a function that ends the watch. */
  async watch(chatId: string, watcher: (update: ChatUpdate) => void): Promise<() => void> {
    const chat = await this.#chats.get(chatId);
    const { state } = chat;
    await chat.catchUp();
    this.#lastWatched.set(state.record.phoenix, chatId);
    const unwatch = state.watch((update) => watcher(forView(update)));
    if (state.record.unseen) {
      state.update({ unseen: false });
      // If this fails, the mark comes back after a restart and nothing else is lost.
      await state.save().catch(() => {});
    }
    return unwatch;
  }

  /** `watcher` hears of each change to the list of chats, with the number whose outcome nobody has seen. */
  watchList(watcher: (unseen: number) => void): () => void {
    this.#listWatchers.add(watcher);
    return () => this.#listWatchers.delete(watcher);
  }

  /** Resolves, once the turn and the messages queued behind it have ended, with the chat as it then stands. */
  async whenIdle(chatId: string): Promise<{ record: ChatRecord; answer: string }> {
    const chat = await this.#chats.get(chatId);
    await chat.whenIdle();
    const last = chat.state.messages.at(-1);
    return { record: chat.state.record, answer: last?.role === "assistant" ? textOf(last) : "" };
  }

  /** Ends every turn, shell and scan, and waits for traces that are on their way. */
  async close(): Promise<void> {
    // First, or the end of their scripts would cancel them.
    await this.scans.close();
    await Promise.all(this.#chats.all.map((chat) => chat.close()));
    await Promise.all(this.#chats.all.map((chat) => chat.tracer.flush()));
  }

  /** Stops the stored chats' turns while `move` gives the host another store, then reads them from there. */
  async switchStore(move: () => Promise<void>): Promise<void> {
    const stored = this.#chats.all.filter(({ state }) => !state.record.temporary);
    for (const chat of stored) {
      await chat.stop({ holdQueue: true });
      await chat.state.save().catch(() => {});
    }
    await move();
    for (const chat of this.#chats.all) chat.followStore();
    for (const { state } of stored.filter(({ state }) => !state.isEmpty)) {
      // What the old store could not take goes to the new one.
      if (state.isOnlyCopy && this.host.store) await copyChat(state.whole, this.host.store);
      await state.reload();
    }
    for (const watcher of this.#listWatchers) watcher(this.#unseen.size);
  }

  async currentChat(phoenix: string): Promise<string> {
    const known = this.#lastWatched.get(phoenix) ?? (await this.listChats({ phoenix, limit: 1 }))[0]?.id;
    return known ?? this.createChat(phoenix);
  }

  async createChat(phoenix: string): Promise<string> {
    const temporary = !this.host.store || (await this.host.preferences()).temporaryByDefault;
    return this.#chats.add({ record: newRecord(phoenix, temporary), messages: [], files: [] }).state.record.id;
  }

  async listChats(query: ChatQuery): Promise<ChatListing[]> {
    const { phoenix, search, before = Infinity, limit } = query;
    const stored = (await this.host.store?.list(query)) ?? [];
    const unstored = this.#chats.all
      .map(({ state }) => state)
      .filter(({ record, isOnlyCopy }) => isOnlyCopy && record.phoenix === phoenix && record.updatedAt < before)
      .flatMap(({ record, messages }) => listingOf(record, search, search ? messages.map(textOf) : []) ?? []);
    return uniqBy([...unstored, ...stored], ({ id }) => id)
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .slice(0, limit);
  }

  async configure(chatId: string, options: ChatOptions): Promise<void> {
    const { state } = await this.#chats.get(chatId);
    const { title, temporary = state.record.temporary } = options;
    if (temporary !== state.record.temporary && state.messages.length > 0) {
      throw new PerchError("invalid", "A chat is made temporary, or not, before its first message. Start a new chat.");
    }
    if (title !== undefined && toTitle(title) === "")
      throw new PerchError("invalid", "A chat's title cannot be empty.");
    state.update({
      ...pick(options, ["model", "webSearch", "bypass", "draft"]),
      temporary,
      ...(title && { title: toTitle(title) }),
    });
    await state.save();
  }

  async deleteChat(chatId: string): Promise<void> {
    const chat = await this.#chats.get(chatId);
    const { phoenix } = chat.state.record;
    await chat.close();
    if (this.#lastWatched.get(phoenix) === chatId) this.#lastWatched.set(phoenix, await this.createChat(phoenix));
    await chat.state.erase().catch((error: unknown) => {
      this.#chats.remove(chat);
      throw error;
    });
    await this.changes.forgetChat({ phoenix, chatId });
    await this.scans.forgetChat({ phoenix, chatId });
    this.#chats.remove(chat);
  }

  async exportChat(chatId: string, format: "markdown" | "json"): Promise<string> {
    const { state } = await this.#chats.get(chatId);
    return format === "json" ? toChatFile(state) : toMarkdown(state.record, state.messages);
  }

  async importChat(phoenix: string, json: string): Promise<string> {
    const { state } = this.#chats.add(await fromChatFile(phoenix, json));
    await state.save();
    return state.record.id;
  }

  async prepare(chatId: string, page?: PageContext, tabId?: number): Promise<void> {
    await (await this.#chats.get(chatId)).prepare(page, tabId);
  }

  async send(chatId: string, input: UserInput): Promise<void> {
    await (await this.#chats.get(chatId)).send(input);
  }

  async unqueue(chatId: string, queuedId: string): Promise<void> {
    const { state } = await this.#chats.get(chatId);
    state.update({ queue: state.record.queue.filter(({ id }) => id !== queuedId) });
    await state.save();
  }

  async stop(chatId: string): Promise<void> {
    await (await this.#chats.get(chatId)).stop();
  }

  async retry(chatId: string): Promise<void> {
    await (await this.#chats.get(chatId)).retry();
  }

  async answer(chatId: string, questionId: string, answers: Answers): Promise<void> {
    (await this.#chats.get(chatId)).questions.answer(questionId, answers);
  }

  async rewind(chatId: string, messageId: string): Promise<void> {
    const chat = await this.#chats.get(chatId);
    await chat.stop({ holdQueue: true });
    rewindTo(chat.state, messageId);
    await chat.state.save();
  }

  async branch(chatId: string, messageId: string): Promise<string> {
    const { state } = this.#chats.add(branchAt((await this.#chats.get(chatId)).state, messageId));
    await state.save();
    return state.record.id;
  }

  async rate(chatId: string, messageId: string, rating: Rating | null): Promise<void> {
    await (await this.#chats.get(chatId)).tracer.rate(messageId, rating);
  }

  async testModel(model: ModelChoice | undefined, phoenix?: string): Promise<void> {
    // Across a Port, a missing model arrives as null.
    await askPlainly(
      this.host.backend,
      { model: model ?? undefined, phoenix },
      "Reply with the word OK.",
      AbortSignal.timeout(MODEL_TEST_TIMEOUT_MS),
    );
  }

  async runScript(chatId: string, script: string, page?: PageContext): Promise<ShellOutput> {
    return (await this.#chats.get(chatId)).runScript(script, page);
  }

  async stopScript(chatId: string): Promise<void> {
    (await this.#chats.get(chatId)).stopScripts();
  }

  async readFile(chatId: string, path: string): Promise<string> {
    const content = (await this.#chats.get(chatId)).state.files.get(path);
    if (!content) throw new PerchError("not-found", `${path} is no longer in the workspace.`);
    return uint8ArrayToBase64(content);
  }

  #noteRecord({ id, unseen }: ChatRecord): void {
    if (unseen) this.#unseen.add(id);
    else this.#unseen.delete(id);
    for (const watcher of this.#listWatchers) watcher(this.#unseen.size);
  }
}
