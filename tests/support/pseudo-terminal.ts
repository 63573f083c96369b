import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import xterm from "@xterm/headless";
import { range } from "es-toolkit";

export const KEYS = { enter: "\r", up: "\x1b[A", down: "\x1b[B", ctrlC: "\x03", ctrlU: "\x15" };

export const asPaste = (text: string): string => `\x1b[200~${text}\x1b[201~`;

const ROWS = 30;
const PATIENCE_MS = 60_000;

/** Node has no pseudo-terminals without a native module. Python, which Phoenix needs anyway, has. */
const IN_PTY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

/** A program in a real pseudo-terminal, whose screen xterm.js keeps. */
export class PseudoTerminal implements AsyncDisposable {
  /** All that the program wrote, with its escape sequences. */
  raw = "";
  readonly exitCode: Promise<number>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #screen: xterm.Terminal;

  constructor(command: string[], { env, columns = 100 }: { env?: object; columns?: number } = {}) {
    const sized = ["sh", "-c", `stty cols ${columns} rows ${ROWS}; exec "$@"`, "sh", ...command];
    this.#screen = new xterm.Terminal({ cols: columns, rows: ROWS, scrollback: 100_000, allowProposedApi: true });
    this.#child = spawn("python3", ["-c", IN_PTY, ...sized], {
      env: { PATH: process.env.PATH, TERM: "xterm-256color", ...env },
    });
    this.#child.stdout.setEncoding("utf8").on("data", (text: string) => {
      this.raw += text;
      this.#screen.write(text);
    });
    this.exitCode = once(this.#child, "close").then(([code]) => code);
  }

  /** What the user sees. */
  get screen(): string {
    return this.#linesFrom(this.#screen.buffer.active.baseY);
  }

  /** That, and all that has scrolled away. */
  get history(): string {
    return this.#linesFrom(0);
  }

  press(keys: string): void {
    this.#child.stdin.write(keys);
  }

  /** Types a line, and presses Enter once it shows, as a person does. */
  async enter(line: string): Promise<void> {
    this.press(line);
    await this.shows(new RegExp(`^[❯?] ${RegExp.escape(line)} *$(?![^]*^[❯?] )`, "m"));
    this.press(KEYS.enter);
  }

  shows(wanted: string | RegExp): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${wanted} never showed in:\n${this.screen}`)), PATIENCE_MS);
      const look = (): void => {
        if (!(typeof wanted === "string" ? this.screen.includes(wanted) : wanted.test(this.screen))) return;
        clearTimeout(timer);
        watch.dispose();
        resolve();
      };
      const watch = this.#screen.onWriteParsed(look);
      look();
    });
  }

  /** Closes the terminal's window. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill();
    await this.exitCode;
  }

  #linesFrom(start: number): string {
    const { active } = this.#screen.buffer;
    return range(start, active.length)
      .map((row) => active.getLine(row)?.translateToString(true).trimEnd())
      .join("\n");
  }
}
