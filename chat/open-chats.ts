import type { ChangeDesk } from "@/changes/desk";
import type { ScanDesk } from "@/jobs/scan/desk";
import { PerchError, toProblem } from "@/lib/problem";
import { ChatState } from "./chat-state";
import type { EngineHost } from "./host";
import { OpenChat } from "./open-chat";
import type { StoredChat } from "./store";
import type { ChatRecord } from "./types";

/** Chats that stay in memory, with their shells, after their last use. */
const RECENT_CHATS = 4;

/** The chats in memory, so that each is loaded once and has one owner. */
export class OpenChats {
  /** Least recently used first. */
  readonly #chats = new Map<string, OpenChat>();
  readonly #loading = new Map<string, Promise<OpenChat>>();

  constructor(
    private readonly host: EngineHost,
    private readonly desk: ChangeDesk,
    private readonly scans: ScanDesk,
    private readonly onRecordSaved: (record: ChatRecord) => void,
  ) {}

  get all(): OpenChat[] {
    return [...this.#chats.values()];
  }

  async get(chatId: string): Promise<OpenChat> {
    const open = this.#chats.get(chatId);
    if (open) return this.#use(open);
    const loading = this.#loading.get(chatId) ?? this.#load(chatId).finally(() => this.#loading.delete(chatId));
    this.#loading.set(chatId, loading);
    return loading;
  }

  add(chat: StoredChat, isStored = false): OpenChat {
    return this.#use(this.#create(chat, isStored));
  }

  remove(chat: OpenChat): void {
    chat.release();
    this.#chats.delete(chat.state.record.id);
  }

  #create(chat: StoredChat, isStored: boolean): OpenChat {
    const { host, onRecordSaved } = this;
    return new OpenChat(
      new ChatState(chat, { store: host.store, isStored, onRecordSaved }),
      host,
      this.desk,
      this.scans,
    );
  }

  async #load(chatId: string): Promise<OpenChat> {
    const stored = await this.host.store?.load(chatId);
    if (!stored) throw new PerchError("not-found", "That chat no longer exists.");
    const chat = this.#create(stored, true);
    if (stored.record.activity !== "idle") {
      await chat.recover().catch((error: unknown) => {
        // Another engine was quicker to pick the turn up, and this chat follows it.
        if (toProblem(error).kind === "conflict") return;
        chat.release();
        throw error;
      });
    } else if (stored.record.questions.length > 0) chat.state.update({ questions: [] });
    return this.#use(chat);
  }

  #use(chat: OpenChat): OpenChat {
    const { id } = chat.state.record;
    this.#chats.delete(id);
    this.#chats.set(id, chat);
    for (const old of this.all.slice(0, -RECENT_CHATS)) {
      if (old.isBusy || old.tracer.isBusy || old.state.isWatched) continue;
      if (old.state.isOnlyCopy) old.shell.close();
      else if (!old.state.isEmpty) this.remove(old);
    }
    return chat;
  }
}
