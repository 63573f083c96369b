import assert from "node:assert/strict";
import { delay } from "es-toolkit";
import { type Change, isWaiting } from "@/changes/change";
import { describeMessage, textOf } from "@/chat/messages";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import type { HubForView } from "@/extension/hub/protocol";
import type { Remote } from "@/lib/rpc";
import { hubOf } from "./hub";
import type { Injector } from "./injector";
import { type Job, REFUSAL } from "./job";
import type { Stage } from "./stage";

const LOOK_EVERY_MS = 150;
/** Looks, between outages, that may find nothing new. */
const PATIENCE = 300;
const MAX_RETRIES = 40;

/** Takes one chat through its jobs, doing only what the panel offers: send, decide, Retry, Resume and sign in. */
export class User {
  chatId: string | undefined;
  /** The jobs whose message Perch has taken. */
  readonly sent = new Set<Job>();
  #record: ChatRecord | undefined;
  #messages: ChatMessage[] = [];
  #changes: Change[] = [];
  #retries = 0;
  #lastError: unknown;

  constructor(
    readonly jobs: Job[],
    private readonly stage: Stage,
    private readonly injector: Injector,
  ) {}

  async finish(): Promise<void> {
    for (let seen = "", looks = 0; !(await this.#act().catch((error) => this.#shrugOff(error))); looks++) {
      const now = this.describe();
      if (now !== seen) [seen, looks] = [now, 0];
      assert(looks < PATIENCE, `The chat cannot go on. The last error: ${this.#lastError}`);
      if (looks > PATIENCE / 2) await this.injector.betweenOutages();
      await delay(LOOK_EVERY_MS);
    }
  }

  /** The chat as it was last seen. */
  describe(): string {
    const { activity, problem, queue = [] } = this.#record ?? {};
    return [
      `Chat ${this.chatId}: ${activity}, ${queue.length} queued. ${problem?.message ?? ""}`,
      ...this.#messages.map((message) => `${message.role}: ${describeMessage(message, 400)}`),
      ...this.#changes.map(({ state, title, note = "" }) => `change, ${state}: ${title} ${note}`),
    ].join("\n");
  }

  get #hub(): Remote<HubForView> {
    return hubOf(this.stage.perch);
  }

  /** An outage may fail any command. The user then looks again. */
  async #shrugOff(error: unknown): Promise<false> {
    if (error instanceof assert.AssertionError) throw error;
    this.#lastError = error;
    await this.injector.betweenOutages(async () => void (await this.stage.perch.callBackground("startHub")));
    return false;
  }

  /** Does the next thing that the chat calls for. True once nothing is left. */
  async #act(): Promise<boolean> {
    const record = await this.#look();
    if (!record) return false;
    const { id, activity, problem } = record;
    const isIdle = activity === "idle";
    const card = this.#changes.find((change) => isWaiting(change) || (isIdle && change.state === "interrupted"));
    const unsent = this.jobs.find((job) => !this.sent.has(job));

    if (unsent && (unsent.plan.queued || isIdle) && !problem) {
      await unsent.reach("sending");
      await this.#hub.send(id, { text: unsent.message });
      this.sent.add(unsent);
    } else if (card) {
      await this.#decide(card);
    } else if (isIdle && problem) {
      assert(++this.#retries <= MAX_RETRIES, "Retry does not help.");
      await this.injector.betweenOutages(problem.kind === "phoenix-signed-out" ? this.stage.signIn : undefined);
      await this.#hub.retry(id);
    } else {
      const texts = this.#messages.map(textOf);
      return isIdle && this.jobs.every((job) => texts.includes(job.answer) || this.hasPassedOver(job));
    }
    return false;
  }

  /** The next message went out just as this job's turn failed, so the model answered that one instead. */
  hasPassedOver(job: Job): boolean {
    const texts = this.#messages.map(textOf);
    const next = this.jobs[this.jobs.indexOf(job) + 1];
    return next !== undefined && texts.includes(next.message) && !texts.includes(job.answer);
  }

  async #look(): Promise<ChatRecord | undefined> {
    const { perch, url } = this.stage;
    this.chatId ??= await this.#hub.createChat(url);
    const { chatId } = this;
    let record: ChatRecord | undefined;
    const messages: ChatMessage[] = [];
    await hubOf(perch, (update) => {
      record = update.record ?? record;
      if (update.messages) messages.splice(update.messages.from, Infinity, ...update.messages.items);
    }).watch(chatId);
    [this.#record, this.#messages] = [record, messages];

    const texts = [...messages.map(textOf), ...(this.#record?.queue ?? []).map(({ input }) => input.text)];
    for (const job of this.jobs) {
      // Perch may have taken a message and ended before it could say so.
      if (texts.includes(job.message)) this.sent.add(job);
      else assert(!this.sent.has(job), `The accepted message "${job.message}" is lost.`);
    }
    // A chat is stored from its first message on.
    if (!record) this.chatId = undefined;
    this.#changes = await this.#hub.listChanges({ phoenix: url, chatId });
    return record;
  }

  async #decide({ id, revision, note }: Change): Promise<void> {
    const payload = await this.#hub.readPayload(id);
    const job = this.jobs.find((one) => one.textsIn(payload).length > 0);
    assert(job, "A card of another chat is waiting.");
    await job.reach("card waiting");
    if (!job.plan.accepts) return this.#hub.rejectChange(id, REFUSAL);
    if (note) await this.injector.betweenOutages(note.includes("not signed in") ? this.stage.signIn : undefined);
    for (const text of job.textsIn(payload)) job.approved.add(text);
    await this.#hub.acceptChange(id, revision);
  }
}
