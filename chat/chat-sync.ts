import { type PerchError, toProblem } from "@/lib/problem";
import type { ChatState } from "./chat-state";
import { RENEWALS_PER_LEASE } from "./limits";
import { textOf } from "./messages";
import type { Sharing } from "./store";

const POLL_MS = 2_000;

/** The part of an open chat that syncing needs. */
export interface SyncedChat {
  readonly state: ChatState;
  readonly isBusy: boolean;
  stop(options: { holdQueue: true }): Promise<void>;
  recover(): Promise<void>;
}

/** For a chat that other engines use too: keeps its lease during a turn, and between turns follows what they do. */
export class ChatSync {
  readonly #timer = setInterval(() => this.#tick(), POLL_MS);
  #renewedAt = 0;
  #ticking = false;
  #givingWay: Promise<void> = Promise.resolve();

  constructor(
    private readonly chat: SyncedChat,
    private readonly sharing: Sharing,
  ) {
    chat.state.onConflict = (error) => {
      this.#givingWay = this.#giveWay(error);
    };
  }

  /** Resolves once the chat has recovered from the last conflict. */
  get settled(): Promise<void> {
    return this.#givingWay;
  }

  /** If the store is out of reach, the chat stays as it is. */
  async catchUp(): Promise<void> {
    const { chat } = this;
    await this.#givingWay;
    if (chat.isBusy) return;
    try {
      if (!chat.state.isInConflict) await chat.state.save();
      await chat.state.catchUp(() => !chat.isBusy);
      // The store shows a turn as under way only once its lease has lapsed.
      if (chat.state.record.activity !== "idle" && !chat.isBusy) await chat.recover();
    } catch {}
  }

  close(): void {
    clearInterval(this.#timer);
    this.chat.state.onConflict = undefined;
  }

  async #tick(): Promise<void> {
    const { state } = this.chat;
    if (this.#ticking || state.record.temporary) return;
    this.#ticking = true;
    if (state.record.activity !== "idle" && this.chat.isBusy) await this.#renew();
    else if (state.isWatched || state.isOnlyCopy) await this.catchUp();
    this.#ticking = false;
  }

  async #renew(): Promise<void> {
    const { state } = this.chat;
    const startedAt = Date.now();
    if (startedAt - this.#renewedAt < this.sharing.leaseMs / RENEWALS_PER_LEASE) return;
    try {
      await this.sharing.renew(state.record.id);
      this.#renewedAt = startedAt;
    } catch (error) {
      state.noteIfConflict(error);
    }
  }

  /** Ends the turn, and takes the chat as the store has it. What the user typed and it lacks becomes the draft. */
  async #giveWay(error: PerchError): Promise<void> {
    const { state } = this.chat;
    await this.chat.stop({ holdQueue: true });
    const unsent = state.unsavedMessages?.items.filter(({ role, metadata }) => role === "user" && !metadata?.summary);
    const typed = [
      ...(unsent ?? []).filter((message) => !message.metadata?.briefing).map(textOf),
      ...state.record.queue.map(({ input }) => input.text),
      state.record.draft,
    ];
    state.update({ queue: [], draft: typed.filter(Boolean).join("\n\n") });
    await state.catchUp(() => true).catch(() => {});
    if (state.record.activity !== "idle") await this.chat.recover().catch(() => {});
    state.showNotice(toProblem(error));
  }
}
