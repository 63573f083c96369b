import { generateId } from "ai";
import { Mutex, throttle } from "es-toolkit";
import { PerchError, toProblem } from "@/lib/problem";
import type { FileEdits, Files } from "@/shell/types";
import type { ChatStore, FileVersion, StoredChat } from "./store";
import type { ChatMessage, ChatRecord, ChatUpdate } from "./types";
import { currentFiles, listFiles } from "./workspace";

const STREAM_FRAME_MS = 30;

let lastUpdateTime = 0;

/** The time, but never the same twice: lists of chats are paged by it. */
export function nextUpdateTime(): number {
  lastUpdateTime = Math.max(Date.now(), lastUpdateTime + 1);
  return lastUpdateTime;
}

export function newRecord(phoenix: string, temporary: boolean): ChatRecord {
  const now = nextUpdateTime();
  return {
    id: generateId(),
    phoenix,
    title: "",
    createdAt: now,
    updatedAt: now,
    temporary,
    webSearch: false,
    bypass: false,
    startedSkills: [],
    draft: "",
    activity: "idle",
    questions: [],
    queue: [],
    unseen: false,
  };
}

/** The first positions at which messages and files differ from somebody's copy; `Infinity` where they do not. */
interface Lag {
  record: boolean;
  messages: number;
  files: number;
}

const noLag = (): Lag => ({ record: false, messages: Infinity, files: Infinity });
const fullLag = (): Lag => ({ record: true, messages: 0, files: 0 });
const lags = (lag: Lag): boolean => lag.record || lag.messages < Infinity || lag.files < Infinity;

function addLag(lag: Lag, { record = false, messages = Infinity, files = Infinity }: Partial<Lag>): Lag {
  return {
    record: lag.record || record,
    messages: Math.min(lag.messages, messages),
    files: Math.min(lag.files, files),
  };
}

/** One chat in memory. Watchers hear of each change by themselves; the store gets it at the next `save`. */
export class ChatState {
  #record: ChatRecord;
  #messages: ChatMessage[];
  #versions: FileVersion[];
  #files: Files;
  #isStored: boolean;
  #storeLag: Lag;
  #watcherLag = noLag();
  readonly #watchers = new Set<(update: ChatUpdate) => void>();
  readonly #saving = new Mutex();
  readonly #publishSoon = throttle(() => this.#publish(), STREAM_FRAME_MS);

  constructor(
    chat: StoredChat,
    private readonly home?: { store?: ChatStore; isStored: boolean; onRecordSaved(record: ChatRecord): void },
  ) {
    this.#record = chat.record;
    this.#messages = [...chat.messages];
    this.#versions = chat.files;
    this.#files = currentFiles(chat.files);
    this.#isStored = home?.isStored ?? false;
    this.#storeLag = this.#isStored ? noLag() : fullLag();
  }

  get record(): Readonly<ChatRecord> {
    return this.#record;
  }

  get messages(): readonly ChatMessage[] {
    return this.#messages;
  }

  get files(): Files {
    return this.#files;
  }

  get fileVersions(): readonly FileVersion[] {
    return this.#versions;
  }

  get isWatched(): boolean {
    return this.#watchers.size > 0;
  }

  get isEmpty(): boolean {
    return this.#messages.length === 0 && this.#versions.length === 0 && this.#record.draft === "";
  }

  /** Whether forgetting this object would lose something. */
  get isOnlyCopy(): boolean {
    return !this.isEmpty && (!this.#isStored || lags(this.#storeLag) || this.#saving.isLocked);
  }

  update(change: Partial<ChatRecord>): void {
    this.#record = { ...this.#record, ...change };
    this.#changed({ record: true });
  }

  /** Replaces the message at `position`, or appends it there. `streaming` ones reach watchers a frame at a time. */
  setMessage(position: number, message: ChatMessage, { streaming = false } = {}): void {
    this.#messages[position] = message;
    this.#changed({ messages: position }, streaming);
  }

  append(message: ChatMessage): void {
    this.setMessage(this.#messages.length, message);
  }

  /** Keeps the first `length` messages, and the workspace as it stood then. */
  truncate(length: number): void {
    this.#messages = this.#messages.slice(0, length);
    this.#setVersions(this.#versions.filter((version) => version.position <= length));
    this.#changed({ messages: length, files: length + 1 });
  }

  /** Drops the last message, but none of the files written since it began. */
  dropLastMessage(): void {
    const before = this.#files;
    this.truncate(this.#messages.length - 1);
    const differing = [...new Set([...before.keys(), ...this.#files.keys()])].filter(
      (path) => before.get(path) !== this.#files.get(path),
    );
    this.editFiles(new Map(differing.map((path) => [path, before.get(path) ?? null])));
  }

  editFiles(edits: FileEdits): void {
    if (edits.size === 0) return;
    const position = this.#messages.length;
    this.#setVersions([
      ...this.#versions.filter((version) => version.position < position || !edits.has(version.path)),
      ...[...edits].map(([path, content]) => ({ position, path, content })),
    ]);
    this.#changed({ files: position });
  }

  watch(watcher: (update: ChatUpdate) => void): () => void {
    this.#watchers.add(watcher);
    watcher(this.#updateFor(fullLag()));
    return () => this.#watchers.delete(watcher);
  }

  /** After a failure the unsaved changes stay, and go with the next save. */
  async save(): Promise<void> {
    await this.#saving.acquire();
    const lag = this.#storeLag;
    this.#storeLag = noLag();
    try {
      await this.#write(lag);
    } catch (error) {
      this.#storeLag = addLag(this.#storeLag, lag);
      const message = `Perch could not store this chat (${toProblem(error).message}). Free some disk space or delete old chats, then retry.`;
      throw new PerchError("storage", message, { cause: error });
    } finally {
      this.#saving.release();
    }
    if (lag.record) this.home?.onRecordSaved(this.#record);
  }

  /** Empties the chat, which also takes it out of the store. */
  async erase(): Promise<void> {
    this.truncate(0);
    this.#setVersions([]);
    this.update({ draft: "", unseen: false });
    await this.save();
    for (const watcher of this.#watchers) watcher({ chatId: this.#record.id, deleted: true });
    this.#watchers.clear();
  }

  async #write(lag: Lag): Promise<void> {
    const store = this.home?.store;
    if (!store || this.#record.temporary || this.isEmpty) {
      if (this.#isStored) await store?.delete(this.#record.id);
      this.#isStored = false;
      this.#storeLag = fullLag();
    } else if (lags(lag)) {
      const versions = this.#versions.filter((version) => version.position >= lag.files);
      const files = lag.files < Infinity ? { from: lag.files, items: versions } : undefined;
      await store.commit({ record: this.#record, messages: this.#messagesFrom(lag.messages), files });
      this.#isStored = true;
    }
  }

  #setVersions(versions: FileVersion[]): void {
    this.#versions = versions;
    this.#files = currentFiles(versions);
  }

  #messagesFrom(from: number): ChatUpdate["messages"] {
    return from < Infinity ? { from, items: this.#messages.slice(from) } : undefined;
  }

  #changed(change: Partial<Lag>, streaming = false): void {
    this.#storeLag = addLag(this.#storeLag, change);
    this.#watcherLag = addLag(this.#watcherLag, change);
    if (streaming) this.#publishSoon();
    else queueMicrotask(() => this.#publish());
  }

  #publish(): void {
    const lag = this.#watcherLag;
    this.#watcherLag = noLag();
    if (!lags(lag) || !this.isWatched) return;
    const update = this.#updateFor(lag);
    for (const watcher of this.#watchers) watcher(update);
  }

  #updateFor(lag: Lag): ChatUpdate {
    return {
      chatId: this.#record.id,
      record: lag.record ? this.#record : undefined,
      messages: this.#messagesFrom(lag.messages),
      files: lag.files < Infinity ? listFiles(this.#files) : undefined,
    };
  }
}
