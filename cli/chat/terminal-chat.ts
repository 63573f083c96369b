import { Mutex } from "es-toolkit";
import type { ModelChoice } from "@/agent/models";
import { textOf } from "@/chat/messages";
import type { SlashCommand } from "@/chat/slash-commands";
import type { Setup } from "@/cli/host";
import type { CliOptions } from "@/cli/options";
import { toProblem } from "@/lib/problem";
import { COMMANDS, submit } from "./commands";
import { Composer } from "./composer";
import { Focus } from "./focus";
import type { Key } from "./keyboard";
import { Output } from "./output";
import { type MenuItem, picker } from "./picker";
import type { Prompt } from "./prompt";
import { Session } from "./session";

export interface Terminal {
  redraw(): void;
  clearScreen(): void;
  leave(): void;
}

/** Takes each key to the composer or a prompt, and moves from chat to chat. */
export class TerminalChat {
  session!: Session;
  readonly output: Output;
  readonly composer: Composer;
  readonly focus: Focus;
  readonly leave: () => void;
  /** By `/model`. New chats start with it. */
  chosenModel: ModelChoice | undefined;
  /** The last key was Ctrl+C. */
  isLeaving = false;
  #picker: Prompt | undefined;
  /** What is typed behind a command waits for it, so that it reaches the chat that the command opens. */
  readonly #submitting = new Mutex();

  constructor(
    readonly setup: Setup,
    readonly options: CliOptions,
    readonly skills: readonly SlashCommand[],
    private readonly terminal: Terminal,
  ) {
    this.leave = terminal.leave;
    this.output = new Output(terminal.redraw);
    this.focus = new Focus(terminal.redraw);
    this.composer = new Composer([...COMMANDS, ...skills], (text) => void this.#submit(text));
  }

  /** What has the keys in the composer's place. */
  get prompt(): Prompt | undefined {
    const { prompt } = this.session.requests;
    return this.#picker ?? (this.focus.has(prompt) ? prompt : undefined);
  }

  get isRunningCommand(): boolean {
    return this.#submitting.isLocked;
  }

  press(key: Key): void {
    const { prompt, composer, isLeaving } = this;
    this.isLeaving = key.name === "ctrl+c";
    if (key.name === "ctrl+c" && isLeaving) this.leave();
    else if (key.name === "ctrl+c") this.#interrupt().catch(this.output.fail);
    else if (prompt) prompt.press(key);
    else if (key.name === "ctrl+d" && !composer.field.text) this.leave();
    else {
      this.focus.interrupt();
      composer.press(key);
    }
    this.terminal.redraw();
  }

  send(text: string): Promise<void> {
    const { engine, chatId } = this.session;
    return engine.send(chatId, { text, page: this.setup.page });
  }

  pick<Item extends MenuItem>(title: string, items: Item[]): Promise<Item | undefined> {
    return new Promise((resolve) => {
      this.#picker = picker(title, items, (item) => {
        this.#picker = undefined;
        resolve(item);
      });
      this.terminal.redraw();
    });
  }

  /** If the other chat cannot be opened, this one stays. */
  async switchTo(how: {
    storedId?: string;
    model?: ModelChoice;
    temporary?: true;
    clearsScreen?: true;
  }): Promise<void> {
    const { storedId, temporary, clearsScreen } = how;
    const { setup, output, options } = this;
    const model = storedId ? how.model : this.chosenModel;
    // The flags of this run count, whatever an earlier one allowed.
    const settings = {
      bypass: options.bypassEdits ?? false,
      webSearch: options.enableWebAccess ?? false,
      ...(temporary && { temporary }),
      ...(model && { model }),
    };
    const next = await Session.open(setup, output, settings, storedId);
    const previous = this.session as Session | undefined;
    await previous?.close();
    this.session = next;
    if (clearsScreen) this.terminal.clearScreen();
    const heading = storedId ? next.record.title : temporary ? "Temporary chat: nothing is stored" : "New chat";
    if (previous || storedId) output.note(`── ${heading} ──`);
    this.composer.remember(
      next.messages.filter(({ role, metadata }) => role === "user" && !metadata?.summary).map(textOf),
    );
    next.show((text) => this.composer.giveBack([text]));
  }

  async #interrupt(): Promise<void> {
    const { session, composer } = this;
    if (this.#picker) {
      this.isLeaving = false;
      return this.#picker.press({ name: "escape", text: "", alone: true });
    }
    if (!session.isBusy && session.record.queue.length === 0) return composer.discard();
    composer.giveBack(await session.takeQueue());
    await session.engine.stop(session.chatId);
  }

  async #submit(text: string): Promise<void> {
    await this.#submitting.acquire();
    try {
      await submit(this, text);
    } catch (error) {
      this.output.fail(error);
      // After a conflict the text comes back as the chat's draft.
      if (!text.startsWith("/") && toProblem(error).kind !== "conflict") this.composer.giveBack([text]);
    } finally {
      this.#submitting.release();
      this.terminal.redraw();
    }
  }
}
