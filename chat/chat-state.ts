import { Mutex, noop, throttle } from "es-toolkit";
import { PerchError, type Problem, toProblem } from "@/lib/problem";
import type { FileEdits, Files } from "@/shell/types";
import { addLag, fullLag, type Lag, lags, noLag } from "./lag";
import { changedFields, newRecord } from "./record";
import type { ChatCommit, ChatStore, FileVersion, StoredChat } from "./store";
import type { ChatMessage, ChatRecord, ChatUpdate } from "./types";
import { currentFiles, listFiles } from "./workspace";

const STREAM_FRAME_MS = 30;
/** Long enough for a quick tool to answer and the next request to leave, so that one write holds the whole step. */
const SAVE_BEHIND_MS = 50;

type StateStore = Pick<ChatStore, "sharing" | "load" | "commit" | "delete">;

/** One chat in memory. Watchers hear of each change by themselves; the store gets it at the next `save`. */
export class ChatState {
  /** Hears that another engine has got in the way. */
  onConflict: ((error: PerchError) => void) | undefined;
  #record: ChatRecord;
  #messages: ChatMessage[];
  #versions: FileVersion[];
  #files: Files;
  /** Nothing while the store does not have the chat. */
  #base: ChatCommit["base"];
  /** Until the chat has been read anew, it cannot be saved. */
  #conflict: PerchError | undefined;
  #notice: Problem | undefined;
  #storeLag: Lag;
  #watcherLag = noLag();
  /** The reply that is still being written. */
  #growing: ChatMessage | undefined;
  #savingBehind: Promise<void> | undefined;
  readonly #saveSoon = throttle(
    () => {
      this.#savingBehind = this.save();
      this.#savingBehind.catch(noop);
    },
    SAVE_BEHIND_MS,
    { edges: ["trailing"] },
  );
  readonly #watchers = new Set<(update: ChatUpdate) => void>();
  readonly #saving = new Mutex();
  readonly #publishSoon = throttle(() => this.#publish(), STREAM_FRAME_MS);

  constructor(
    chat: StoredChat,
    private readonly home?: { store?: StateStore; isStored: boolean; onRecordSaved?(record: ChatRecord): void },
  ) {
    this.#record = chat.record;
    this.#messages = [...chat.messages];
    this.#versions = chat.files;
    this.#files = currentFiles(chat.files);
    this.#base = home?.isStored ? { record: chat.record, version: chat.version } : undefined;
    this.#storeLag = this.#base ? noLag() : fullLag();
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

  get whole(): StoredChat {
    return { record: this.#record, messages: [...this.#messages], files: [...this.#versions] };
  }

  get isWatched(): boolean {
    return this.#watchers.size > 0;
  }

  get isEmpty(): boolean {
    return this.#messages.length === 0 && this.#versions.length === 0 && this.#record.draft === "";
  }

  /** Whether forgetting this object would lose something. */
  get isOnlyCopy(): boolean {
    return !this.isEmpty && (!this.#base || lags(this.#storeLag) || this.#saving.isLocked);
  }

  get isInConflict(): boolean {
    return this.#conflict !== undefined;
  }

  get unsavedMessages(): ChatCommit["messages"] {
    return this.#messagesToStore(this.#storeLag);
  }

  /** For a chat in a shared store: how the store's copy becomes this one. */
  async session(): Promise<object | undefined> {
    const client = this.home?.store?.sharing?.client;
    if (!client) return undefined;
    await this.#saving.acquire();
    this.#saving.release();
    return this.#base && { client, version: this.#base.version, unsaved: this.unsavedMessages };
  }

  /** Shows a problem that is this engine's alone, until the chat moves on. It is not stored. */
  showNotice(problem: Problem): void {
    if (this.#record.problem?.kind === "conflict") return;
    this.#notice = problem;
    this.#record = { ...this.#record, problem };
    this.#base &&= { ...this.#base, record: { ...this.#base.record, problem } };
    this.#tellWatchers({ record: true });
  }

  clearNotice(): void {
    if (this.#notice && this.#notice === this.#record.problem) this.update({ problem: undefined });
  }

  noteIfConflict(error: unknown): void {
    if (this.#conflict || !(error instanceof PerchError && error.kind === "conflict")) return;
    this.#conflict = error;
    this.onConflict?.(error);
  }

  /** Takes in what other engines have stored, if `mayAdopt` still holds once it is here. */
  async catchUp(mayAdopt: () => boolean): Promise<void> {
    if (this.#conflict) return this.reload();
    const base = this.#base;
    if (base?.version === undefined) return;
    const news = await this.home?.store?.sharing?.since(this.#record.id, base.version);
    if (base !== this.#base || lags(this.#storeLag) || this.#saving.isLocked || !mayAdopt()) return;
    if (news?.version === base.version && this.#notice && this.#notice === this.#record.problem)
      news.record.problem ??= this.#notice;
    this.#adopt(news);
  }

  /** Gives up what is unsaved, but for the draft, and takes the chat as the store has it. */
  async reload(): Promise<void> {
    const stored = await this.home?.store?.load(this.#record.id);
    this.#conflict = undefined;
    this.#adopt(
      stored && { ...stored, messages: { from: 0, items: stored.messages }, files: { from: 0, items: stored.files } },
    );
  }

  update(change: Partial<ChatRecord>): void {
    this.#record = { ...this.#record, ...change };
    this.#changed({ record: true });
  }

  /** Replaces the message at `position`, or appends it there. Changes in `midTurn` reach watchers a frame at a time. */
  setMessage(position: number, message: ChatMessage, { midTurn = false } = {}): void {
    this.#messages[position] = message;
    this.#growing = undefined;
    this.#changed({ messages: position }, midTurn);
  }

  /** Only watchers get a reply that is still being written: stored, it would pass for a whole one after a crash. */
  showGrowing(position: number, message: ChatMessage): void {
    this.#messages[position] = message;
    this.#growing = message;
    this.#tellWatchers({ messages: position }, true);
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
  async save({ answersCalls = false } = {}): Promise<void> {
    this.#saveSoon.cancel();
    await this.#saving.acquire();
    const lag = this.#storeLag;
    this.#storeLag = noLag();
    try {
      if (this.#conflict) throw this.#conflict;
      await this.#write(lag, answersCalls);
    } catch (error) {
      this.#storeLag = addLag(this.#storeLag, lag);
      this.noteIfConflict(error);
      // A server says itself what is wrong. The kind keeps a turn from taking it for a cut reply.
      if ((this.#conflict || this.home?.store?.sharing) && error instanceof PerchError)
        throw error.kind === "disconnected" ? new PerchError("storage", error.message) : error;
      const message = `Perch could not store this chat (${toProblem(error).message}). Free some disk space or delete old chats, then retry.`;
      throw new PerchError("storage", message, { cause: error });
    } finally {
      this.#saving.release();
    }
    if (lag.record) this.home?.onRecordSaved?.(this.#record);
  }

  /**
   * Lets the next piece of work start while this is being stored, and makes up for a failure at the next call. A shared
   * store is waited for, since it may refuse the turn.
   */
  async saveBehind(options?: { answersCalls: boolean }): Promise<void> {
    if (this.home?.store?.sharing) return this.save(options);
    // A step's results join its write. The next step waits for that, so at most one is unstored.
    if (!options?.answersCalls) this.#saveSoon.flush();
    await this.#savingBehind?.catch(() => this.save());
    this.#savingBehind = undefined;
    this.#saveSoon();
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

  async #write(lag: Lag, answersCalls: boolean): Promise<void> {
    const store = this.home?.store;
    if (!store || this.#record.temporary || this.isEmpty) {
      if (this.#base) await store?.delete(this.#record.id, this.#base.version);
      this.#base = undefined;
      this.#storeLag = fullLag();
    } else if (lags(lag)) {
      const versions = this.#versions.filter((version) => version.position >= lag.files);
      const files = lag.files < Infinity ? { from: lag.files, items: versions } : undefined;
      const record = this.#record;
      const messages = this.#messagesToStore(lag);
      const version = await store.commit({ record, messages, files, base: this.#base, answersCalls });
      this.#base = { record, version: version ?? undefined };
    }
  }

  /** With no `news`, the chat has been deleted elsewhere, and goes on here as a new one. */
  #adopt(news: (ChatCommit & { version?: number }) | undefined): void {
    const { id, phoenix, draft, tabId } = this.#record;
    const emptied = { from: 0, items: [] };
    const { record, messages, files } = news ?? {
      record: { ...newRecord(phoenix, false), id },
      messages: emptied,
      files: emptied,
    };
    const before = this.#record;
    // What is being typed here stays, whatever is typed or sent elsewhere.
    this.#record = { ...record, draft, tabId };
    if (messages) this.#messages = [...this.#messages.slice(0, messages.from), ...messages.items];
    if (files) this.#setVersions([...this.#versions.filter(({ position }) => position < files.from), ...files.items]);
    this.#base = news && { record, version: news.version };
    this.#storeLag = news ? noLag() : fullLag();
    const recordChanged = Object.keys(changedFields(before, this.#record)).length > 0;
    this.#tellWatchers({ record: recordChanged, messages: messages?.from, files: files?.from });
    if (recordChanged) this.home?.onRecordSaved?.(this.#record);
  }

  #setVersions(versions: FileVersion[]): void {
    this.#versions = versions;
    this.#files = currentFiles(versions);
  }

  #messagesFrom(from: number): ChatUpdate["messages"] {
    return from < Infinity ? { from, items: this.#messages.slice(from) } : undefined;
  }

  #messagesToStore(lag: Lag): ChatCommit["messages"] {
    const messages = this.#messagesFrom(lag.messages);
    return messages && { ...messages, items: messages.items.filter((message) => message !== this.#growing) };
  }

  #changed(change: Partial<Lag>, midTurn = false): void {
    this.#storeLag = addLag(this.#storeLag, change);
    this.#tellWatchers(change, midTurn);
  }

  #tellWatchers(change: Partial<Lag>, midTurn = false): void {
    this.#watcherLag = addLag(this.#watcherLag, change);
    if (midTurn) this.#publishSoon();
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
