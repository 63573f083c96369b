import chalk from "chalk";
import { matchCommands, type SlashCommand } from "@/chat/slash-commands";
import { Field } from "./field";
import type { Key } from "./keyboard";
import { menuLines, moved } from "./picker";

/** The message being written, with the earlier ones under Up, and commands offered after a slash. */
export class Composer {
  readonly field = new Field();
  #history: string[] = [];
  /** While Up has gone back: how far, and the text that was there. */
  #recall: { back: number; draft: string } | undefined;
  #offered = 0;

  constructor(
    private readonly commands: readonly SlashCommand[],
    private readonly submit: (text: string) => void,
  ) {}

  remember(texts: string[]): void {
    this.#history = [...this.#history.filter((text) => !texts.includes(text)), ...texts];
  }

  /** Puts text that was not sent before whatever has been typed since. */
  giveBack(texts: string[]): void {
    if (texts.some(Boolean)) this.field.text = [...texts, this.field.text].filter(Boolean).join("\n");
  }

  /** Empties the field. Up brings its text back. */
  discard(): void {
    if (this.field.text.trim()) this.remember([this.field.text]);
    this.field.text = "";
    this.#recall = undefined;
  }

  press(key: Key): void {
    const offers = this.#offers;
    const offer = offers[this.#offered];
    const isArrow = key.name === "up" || key.name === "down";
    if (offer && isArrow) this.#offered = moved(this.#offered, key, offers.length);
    else if (offer && key.name === "tab") this.field.text = `/${offer.name} `;
    else if (key.name === "return") this.#send(offer ? `/${offer.name}` : this.field.text);
    else if (!this.field.press(key) && isArrow) this.#goBack(key.name === "up" ? 1 : -1);
    if (isArrow) return;
    this.#offered = 0;
    this.#recall = undefined;
  }

  lines(width: number, placeholder: string): string[] {
    const offers = this.#offers.map(({ name, description }) => ({ label: `/${name}`, hint: description }));
    return [...this.field.lines(chalk.cyan("❯ "), width, placeholder), ...menuLines(offers, this.#offered, width)];
  }

  get #offers(): SlashCommand[] {
    const query = /^\/([\w-]*)$/.exec(this.field.text)?.[1];
    return query === undefined || this.#recall ? [] : matchCommands(this.commands, query);
  }

  #send(text: string): void {
    if (!text.trim()) return;
    this.field.text = text;
    this.discard();
    this.submit(text);
  }

  #goBack(steps: number): void {
    const { back, draft } = this.#recall ?? { back: 0, draft: this.field.text };
    const next = back + steps;
    if (next < 0 || next > this.#history.length) return;
    this.#recall = next > 0 ? { back: next, draft } : undefined;
    this.field.text = next > 0 ? (this.#history.at(-next) ?? "") : draft;
  }
}
