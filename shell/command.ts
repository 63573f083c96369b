import type { IFileSystem } from "just-bash/browser";
import { PerchError } from "@/lib/problem";
import type { Remote } from "@/lib/rpc";
import type { PageContext } from "@/page/context";
import type { PhoenixClient } from "@/phoenix/client";
import type { HostCalls } from "./host-calls";
import type { LoadWasm } from "./protocol";
import type { ShellOutput } from "./types";

/** What all commands of a script share. */
export interface ScriptContext {
  phoenix: PhoenixClient;
  page?: PageContext;
  readOnly: boolean;
  host: Remote<HostCalls>;
  loadWasm: LoadWasm;
}

export interface CommandContext extends ScriptContext {
  /** Paths may be relative. `readBytes` and `readText` name a file that is missing. */
  readBytes(path: string): Promise<Uint8Array>;
  readText(path: string): Promise<string>;
  readStdin(): Promise<string>;
  /** A query given as the one argument, as the name of a file, or on stdin. */
  readQuery(args: readonly string[]): Promise<string>;
  resolvePath(path: string): string;
  fs: IFileSystem;
  /** The exported variables. */
  env: Record<string, string>;
  /** Adds a line to stderr, under the command's name, without failing it. */
  warn(message: string): void;
}

export interface Flag {
  help: string;
  /** What help calls the value, such as `NAME`. A flag without one is a switch. */
  value?: string;
  short?: string;
}

export type Flags = Record<string, Flag>;

export type FlagValues<Spec extends Flags> = {
  [Name in keyof Spec]?: Spec[Name] extends { value: string } ? string : true;
};

/** A string is standard output, with exit code 0. To fail, throw a `PerchError` or a `UsageError`. */
export type CommandOutput = string | Partial<ShellOutput>;

interface Help {
  summary: string;
  /** What follows the command's name, such as `[options] ID...`. */
  usage: string;
  /** Printed under the flags: the output's shape, and examples. */
  details?: string;
}

export interface FlagCommand<Spec extends Flags = Flags> extends Help {
  flags: Spec;
  run(call: { args: string[]; flags: FlagValues<Spec> }, context: CommandContext): Promise<CommandOutput>;
}

/** One that is also a `FlagCommand` runs itself when no subcommand is named. */
interface CommandGroup extends Help {
  subcommands: Record<string, Command>;
}

/** A well-known program, whose own rules for arguments hold. */
interface RawCommand extends Help {
  runRaw(args: string[], context: CommandContext): Promise<CommandOutput>;
}

/** The default export of a file in `commands/`, whose name is the command's. */
export type Command = FlagCommand | CommandGroup | RawCommand;

export function defineCommand<const Spec extends Flags>(command: FlagCommand<Spec>): Command {
  return command as FlagCommand;
}

/** A mistake in the call itself: exit code 2, and the usage line under the message. */
export class UsageError extends PerchError {
  constructor(message: string) {
    super("invalid", message);
  }
}

/** Lines as a command prints them. */
export function lines(texts: readonly string[]): string {
  return texts.map((text) => `${text}\n`).join("");
}

export function jsonLines(rows: readonly unknown[]): string {
  return lines(rows.map((row) => JSON.stringify(row)));
}
