import chalk from "chalk";
import { type Instance, render } from "ink";
import { ChatEngine } from "@/chat/engine";
import { type Setup, setUp } from "@/cli/host";
import { latestChat } from "@/cli/latest-chat";
import type { CliOptions } from "@/cli/options";
import { CLEAR_LINE } from "@/cli/terminal";
import { PerchError, toProblem } from "@/lib/problem";
import { oneLine } from "@/lib/text";
import { version } from "@/package.json";
import { readKeys } from "./keyboard";
import { Screen } from "./screen";
import { TerminalChat } from "./terminal-chat";
import { brief, marked } from "./text";

const CLEAR_SCREEN = "\x1b[2J\x1b[H";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

async function checkModel({ host, model, phoenix }: Setup): Promise<void> {
  process.stdout.write(chalk.dim(brief(`Checking ${model.name}…`, 40)));
  try {
    await new ChatEngine(host).testModel(model, phoenix);
  } catch (error) {
    const { kind, message } = toProblem(error);
    throw new PerchError(kind, oneLine(message));
  } finally {
    process.stdout.write(CLEAR_LINE);
  }
}

/** Runs the terminal chat until the user leaves it. */
export async function runChat(options: CliOptions): Promise<void> {
  const setup = await setUp(options, { interactive: true });
  if (!options.skipModelPreflight) await checkModel(setup);

  let ink: Instance | undefined;
  let isFrameDue = false;
  const { promise: left, resolve: leave } = Promise.withResolvers<void>();
  const draw = (hasLeft = false): void => {
    isFrameDue = false;
    ink?.rerender(<Screen chat={chat} hasLeft={hasLeft} />);
  };
  const redraw = (): void => {
    if (!isFrameDue) setImmediate(draw);
    isFrameDue = true;
  };
  const clearScreen = (): void => {
    draw();
    ink?.clear();
    process.stdout.write(CLEAR_SCREEN);
  };

  const { skills } = await setup.host.preferences();
  const chat = new TerminalChat(setup, options, skills, { redraw, clearScreen, leave });
  const greeting = `${version} on ${setup.phoenix} · /help lists the commands`;
  chat.output.print(marked(chalk.bold("Perch "), greeting, chat.output.width(), chalk.dim));
  const storedId = options.continue ? await latestChat(new ChatEngine(setup.host), setup.phoenix) : undefined;
  await chat.switchTo({ storedId, model: (options.model ?? options.provider) ? setup.model : undefined });

  const releaseKeyboard = readKeys((key) => chat.press(key));
  for (const signal of SIGNALS) process.once(signal, leave);
  // A terminal that has been closed fails every read and write, and the chat must still be stored.
  for (const stream of [process.stdin, process.stdout]) stream.removeAllListeners("error").on("error", leave);
  process.stdout.on("resize", redraw);
  // Left to itself, Ink would draw nothing where CI is set.
  ink = render(<Screen chat={chat} hasLeft={false} />, { exitOnCtrlC: false, interactive: true });
  try {
    await Promise.race([left, ink.waitUntilExit()]);
  } finally {
    releaseKeyboard();
    await chat.session.close();
    const { record, messages } = chat.session;
    if (messages.length > 0 && !record.temporary) chat.output.note("Go on with this chat by adding --continue.");
    draw(true);
    ink.unmount();
  }
}
