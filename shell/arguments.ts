import { isPlainObject } from "es-toolkit";
import { type Command, type Flags, lines, UsageError } from "./command";

export interface ParsedArguments {
  args: string[];
  flags: Record<string, string | true>;
}

/** Takes `--name value`, `--name=value`, `-n value` and `-n5`, anywhere before `--`. */
export function parseArguments(words: readonly string[], spec: Flags): ParsedArguments {
  const parsed: ParsedArguments = { args: [], flags: {} };
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") return { ...parsed, args: [...parsed.args, ...rest] };
    // An argument such as SQL that opens with a `-- comment` is no flag.
    const [, typed, attached] = word.match(/^(--[a-z][\w-]*)(?:=(.*))?$/is) ?? word.match(/^(-[a-z])(.+)?$/is) ?? [];
    if (!typed) {
      parsed.args.push(word);
      continue;
    }
    const [name, flag] =
      Object.entries(spec).find(([name, { short }]) => typed === `--${name}` || typed === `-${short}`) ?? [];
    if (!name || !flag) {
      const known = [...Object.keys(spec), "help"].map((name) => `--${name}`).join(", ");
      throw new UsageError(`unknown option ${typed}. The options are ${known}.`);
    }
    if (name in parsed.flags) throw new UsageError(`--${name} is given twice. Give it once.`);
    if (!flag.value && attached !== undefined) throw new UsageError(`${typed} takes no value.`);
    const value = flag.value ? (attached ?? rest.shift()) : true;
    if (value === undefined) throw new UsageError(`${typed} needs a value: ${typed} ${flag.value}`);
    parsed.flags[name] = value;
  }
  return parsed;
}

export function parseCount(flag: string, text: string): number {
  const count = Number(text);
  if (Number.isSafeInteger(count) && count > 0) return count;
  throw new UsageError(`${flag} takes a whole number above 0, not "${text}".`);
}

/** Reads an argument that has to be a JSON object. */
export function parseJsonObject(what: string, text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${what} is not JSON (${(error as Error).message}). Write it as '{"name": "value"}'.`);
  }
  if (isPlainObject(value)) return value;
  throw new UsageError(`${what} must be a JSON object, as in '{"name": "value"}'.`);
}

export function formatHelp(name: string, command: Command): string {
  const rows = helpRows(command);
  const width = Math.max(...rows.map(([left]) => left.length));
  const table = rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
  return lines([
    `Usage: ${name} ${command.usage}`,
    command.summary,
    ...table,
    ...(command.details ? ["", command.details] : []),
  ]);
}

function helpRows(command: Command): [string, string][] {
  const flags = Object.entries("flags" in command ? command.flags : {});
  const subcommands = Object.entries("subcommands" in command ? command.subcommands : {});
  return [
    ...flags.map(([name, { short, value, help }]): [string, string] => [
      `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`,
      help,
    ]),
    ...subcommands.map(([name, { usage, summary }]): [string, string] => [`${name} ${usage}`, summary]),
  ];
}
