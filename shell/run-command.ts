import type { CustomCommand, ExecResult, ResolvedCommandContext } from "just-bash/browser";
import { toProblem } from "@/lib/problem";
import { formatHelp, parseArguments } from "./arguments";
import { byteStringToText, textToByteString } from "./byte-string";
import {
  type Command,
  type CommandContext,
  type CommandOutput,
  type Flags,
  type FlagValues,
  lines,
  type ScriptContext,
  UsageError,
} from "./command";
import { UNREAD_STDIN } from "./stdin";

const commandFiles = import.meta.glob<Command>("./commands/*.ts", { import: "default" });

const loaders = new Map(
  Object.entries(commandFiles).map(([path, load]) => [path.slice("./commands/".length, -".ts".length), load]),
);

export const COMMAND_NAMES = [...loaders.keys()];

/** Every file of `commands/` as a command of just-bash. */
export function bindCommands(runningScript: () => ScriptContext): CustomCommand[] {
  return [...loaders].map(([name, load]) => ({
    name,
    async execute(words, shell): Promise<ExecResult> {
      const warnings: string[] = [];
      const context = createContext(runningScript(), shell, (message) => warnings.push(`${name}: ${message}`));
      const output = await dispatch(name, await load(), words, context);
      const { stdout = "", stderr = "", exitCode = 0 } = typeof output === "string" ? { stdout: output } : output;
      // Bytes pass through pipes and redirects without further copies.
      return {
        stdout: textToByteString(stdout),
        stdoutKind: "bytes",
        stdoutEncoding: "binary",
        stderr: lines(warnings) + stderr,
        exitCode,
      };
    },
  }));
}

async function dispatch(
  name: string,
  command: Command,
  words: string[],
  context: CommandContext,
): Promise<CommandOutput> {
  try {
    const [first = "", ...rest] = words;
    const subcommand =
      "subcommands" in command && Object.hasOwn(command.subcommands, first) && command.subcommands[first];
    if (subcommand) return await dispatch(`${name} ${first}`, subcommand, rest, context);
    if (first === "-h" || words.includes("--help")) return formatHelp(name, command);
    if ("runRaw" in command) return await command.runRaw(words, context);
    if (!("run" in command)) {
      throw new UsageError(
        `${first ? `there is no "${first}". ` : ""}Choose one of: ${Object.keys(command.subcommands).join(", ")}.`,
      );
    }
    const { args, flags } = parseArguments(words, command.flags);
    return await command.run({ args, flags: flags as FlagValues<Flags> }, context);
  } catch (error) {
    const message = `${name}: ${toProblem(error).message}`;
    if (!(error instanceof UsageError)) return { stderr: lines([message]), exitCode: 1 };
    return { stderr: lines([message, `Usage: ${name} ${command.usage} (see ${name} --help)`]), exitCode: 2 };
  }
}

function createContext(
  script: ScriptContext,
  shell: ResolvedCommandContext,
  warn: (message: string) => void,
): CommandContext {
  const resolvePath = (path: string): string => shell.fs.resolvePath(shell.cwd, path);
  const readStdin = async (): Promise<string> => {
    const piped = shell.stdin as unknown as string;
    return piped === UNREAD_STDIN ? new TextDecoder().decode(await script.host.readStdin()) : byteStringToText(piped);
  };
  const readBytes = async (path: string): Promise<Uint8Array> => {
    if (path === "-" || path === "/dev/stdin") return new TextEncoder().encode(await readStdin());
    return shell.fs.readFileBuffer(resolvePath(path)).catch((error: Error) => {
      const reason = error.message.startsWith("ENOENT") ? "No such file or directory" : error.message;
      throw new Error(`${path}: ${reason}`);
    });
  };
  const readText = async (path: string): Promise<string> => new TextDecoder().decode(await readBytes(path));
  const readQuery = async ([query = "-", extra]: readonly string[]): Promise<string> => {
    if (extra !== undefined)
      throw new UsageError(`"${extra}" is one argument too many. Put the whole query in quotes.`);
    const isFile =
      query === "-" || /^\S+\.(sql|gql|graphql)$/.test(query) || (await shell.fs.exists(resolvePath(query)));
    const text = query && isFile ? await readText(query) : query;
    if (!text.trim()) throw new UsageError("give a query, as an argument, a file or on stdin.");
    return text;
  };
  return {
    ...script,
    readQuery,
    fs: shell.fs,
    env: shell.exportedEnv ?? {},
    resolvePath,
    readBytes,
    readText,
    readStdin,
    warn,
  };
}
