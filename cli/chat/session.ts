import chalk from "chalk";
import { Mutex } from "es-toolkit";
import { isMatch } from "es-toolkit/compat";
import { type Change, isWaiting } from "@/changes/change";
import { ChatEngine } from "@/chat/engine";
import { TURN_ELSEWHERE } from "@/chat/remote/wire";
import type { ChatMessage, ChatOptions, ChatRecord, ChatUpdate } from "@/chat/types";
import type { Setup } from "@/cli/host";
import type { Problem } from "@/lib/problem";
import { clip } from "@/lib/text";
import { count } from "@/lib/words";
import { PhoenixClient } from "@/phoenix/client";
import { loadQuoteChecker } from "@/phoenix/span-quotes";
import { outcomeLines } from "./card";
import { citationsIn } from "./markdown";
import type { Output } from "./output";
import { Requests } from "./requests";
import { marked } from "./text";
import { Transcript } from "./transcript";

/** Of a chat that is opened again. */
const MESSAGES_REPLAYED = 60;
const QUOTE_LENGTH = 120;
const UNDER_WAY: Change["state"][] = ["staged", "applying", "undoing"];

/** The chat on the screen. It has an engine of its own, so that leaving it frees it for another terminal. */
export class Session {
  record!: ChatRecord;
  messages: ChatMessage[] = [];
  /** The end of the transcript, which can still change. */
  live: string[] = [];
  readonly requests: Requests;
  readonly #changes = new Map<string, Change>();
  /** Of each change whose step has been printed, the state last reported. */
  readonly #reported = new Map<string, Change["state"] | undefined>();
  readonly #transcript: Transcript;
  readonly #printing = new Mutex();
  #isShown = false;
  #isDue = false;
  #giveBack = (_text: string): void => {};
  #problemShown: string | undefined;
  #draftTaken = "";
  #traceProblemShown: string | undefined;

  private constructor(
    readonly engine: ChatEngine,
    readonly chatId: string,
    private readonly setup: Setup,
    private readonly output: Output,
  ) {
    this.requests = new Requests(engine, chatId, output, this.#refresh);
    this.#transcript = new Transcript({
      phoenix: setup.phoenix,
      width: output.width,
      print: output.print,
      readFile: (path) => engine.readFile(chatId, path),
      onMarkdownPrinted: (markdown) => void this.#checkQuotes(markdown),
      onStepPrinted: (changeIds) => {
        for (const id of changeIds) this.#reported.set(id, undefined);
        this.#reportChanges();
      },
    });
  }

  /** A stored chat, or without `storedId` a new one. It prints nothing before `show`. */
  static async open(setup: Setup, output: Output, options: ChatOptions, storedId?: string): Promise<Session> {
    const engine = new ChatEngine(setup.host);
    const chatId = storedId ?? (await engine.createChat(setup.phoenix));
    const session = new Session(engine, chatId, setup, output);
    try {
      await session.#follow();
      // A chat that is at work elsewhere can be read, but not written.
      if (!isMatch(session.record, options)) await engine.configure(chatId, options);
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  get isBusy(): boolean {
    return this.record.activity !== "idle";
  }

  /** Another browser or terminal has a turn under way, which this one follows. */
  get isBusyElsewhere(): boolean {
    return this.record.problem === TURN_ELSEWHERE.problem;
  }

  /** `giveBack` gets what the user wrote and the chat has not taken. */
  show(giveBack: (text: string) => void): void {
    const earlier = this.messages.slice(0, -MESSAGES_REPLAYED);
    const last = earlier.at(-1);
    if (last) {
      this.#transcript.skipThrough(last);
      this.output.note(`… ${count(earlier.length, "earlier message")}`);
    }
    this.#giveBack = giveBack;
    this.#isShown = true;
    this.#refresh();
  }

  /** Takes the waiting messages out of the queue, which would otherwise start when the turn stops. */
  async takeQueue(): Promise<string[]> {
    const { queue } = this.record;
    await Promise.all(queue.map(({ id }) => this.engine.unqueue(this.chatId, id)));
    return queue.map(({ input }) => input.text);
  }

  async close(): Promise<void> {
    await this.engine.close();
    await this.#print();
    this.#isShown = false;
    await this.setup.release(this.chatId);
  }

  async #follow(): Promise<void> {
    const { engine, chatId } = this;
    engine.scans.watch(this.output.redraw);
    engine.changes.watch((change) => {
      this.#changes.set(change.id, change);
      this.#refresh();
    });
    await engine.watch(chatId, ({ record, messages }: ChatUpdate) => {
      if (record) this.record = record;
      if (messages) this.messages = this.messages.slice(0, messages.from).concat(messages.items);
      this.#refresh();
    });
    for (const change of (await engine.changes.listChanges({ phoenix: this.setup.phoenix, chatId })).toReversed()) {
      if (!this.#changes.has(change.id)) this.#changes.set(change.id, change);
    }
  }

  /** However many updates arrive while it prints, it prints once more. */
  readonly #refresh = (): void => {
    if (!this.#isDue) void this.#print();
  };

  async #print(): Promise<void> {
    if (!this.#isShown) return;
    this.#isDue = true;
    await this.#printing.acquire();
    this.#isDue = false;
    try {
      const { messages, record, isBusyElsewhere } = this;
      this.live = await this.#transcript.advance(messages, isBusyElsewhere ? "working" : record.activity);
      this.#reportChanges();
      this.#reportProblem(isBusyElsewhere ? undefined : record.problem);
      this.#reportTraceProblem(record.traceProblem);
      this.#takeDraft();
      const waiting = this.isBusy ? [...this.#changes.values()].find(isWaiting) : undefined;
      await this.requests.update(this.record.questions[0], waiting);
    } catch (error) {
      this.output.fail(error);
    } finally {
      this.#printing.release();
      this.output.redraw();
    }
  }

  /** The engine puts there what a conflict with another client has undone. */
  #takeDraft(): void {
    const { draft } = this.record;
    if (draft && draft !== this.#draftTaken) this.#giveBack(draft);
    this.#draftTaken = draft;
  }

  #reportChanges(): void {
    for (const [id, reported] of this.#reported) {
      const change = this.#changes.get(id);
      if (!change || change.state === reported || UNDER_WAY.includes(change.state)) continue;
      this.#reported.set(id, change.state);
      this.output.print(outcomeLines(change, this.output.width()), "steps");
    }
  }

  #reportProblem(problem: Problem | undefined): void {
    if (problem && problem.message !== this.#problemShown) {
      this.output.fail(problem.message);
      if (problem.kind !== "conflict")
        this.output.print([chalk.dim("  /retry goes on from the last step.")], "problem");
    }
    this.#problemShown = problem?.message;
  }

  #reportTraceProblem(problem: string | undefined): void {
    if (problem && problem !== this.#traceProblemShown) this.output.note(problem);
    this.#traceProblemShown = problem;
  }

  async #checkQuotes(markdown: string): Promise<void> {
    const { setup, output } = this;
    const phoenix = new PhoenixClient(setup.host.phoenix(setup.phoenix));
    for (const { spanId, quote } of citationsIn(markdown, setup.phoenix)) {
      const doubt = await loadQuoteChecker(phoenix, spanId).then(
        (holds) => !holds(quote) && `Unverified: span ${spanId} does not hold`,
        () => `Not checked, since span ${spanId} could not be read:`,
      );
      if (doubt && this.#isShown)
        output.print(marked("  ", `${doubt} “${clip(quote, QUOTE_LENGTH)}”`, output.width(), chalk.yellow));
    }
  }
}
