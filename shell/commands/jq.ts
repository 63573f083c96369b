import { createJq } from "jq-wasm/runtime";
import { PerchError, toProblem } from "@/lib/problem";
import { type Command, type CommandContext, UsageError } from "@/shell/command";
import type { ShellOutput } from "@/shell/types";

/** How many words follow an option. */
const OPTION_WORDS: Record<string, number> = {
  "--arg": 2,
  "--argjson": 2,
  "--slurpfile": 2,
  "--rawfile": 2,
  "--indent": 1,
  "-L": 1,
};

/** Arguments go on jq's stack, which has no guard. */
const MAX_ARGUMENT_BYTES = 512 * 1024;

const STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"] as const;

interface Needs {
  filter: string;
  inputs: string[];
  /** Files that options name. */
  others: string[];
  /** The letters of all short options. */
  letters: string;
}

/** Only what jq will want to read. jq itself parses the arguments. */
function findNeeds(args: string[]): Needs {
  const operands: string[] = [];
  const others: string[] = [];
  let letters = "";
  let takesFiles = true;
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const values = rest.splice(0, Object.hasOwn(OPTION_WORDS, word) ? OPTION_WORDS[word] : 0);
    if (word === "--slurpfile" || word === "--rawfile") others.push(...values.slice(1));
    else if (word === "--args" || word === "--jsonargs") takesFiles = false;
    else if (word === "--null-input" || word === "--from-file") letters += word[2];
    else if (/^-[a-z]/i.test(word)) letters += word;
    else if (!word.startsWith("--") && (takesFiles || operands.length === 0)) operands.push(word);
  }
  const [filter = ".", ...inputs] = operands;
  return { filter, inputs, others: letters.includes("f") ? [...others, filter] : others, letters };
}

async function runJq(args: string[], context: CommandContext): Promise<ShellOutput> {
  if (new Blob(args).size > MAX_ARGUMENT_BYTES) {
    throw new UsageError(
      `the arguments are over ${MAX_ARGUMENT_BYTES / 1024} KB. Pass large values as files, with --rawfile or --slurpfile.`,
    );
  }
  const { filter, inputs, others, letters } = findNeeds(args);
  const paths = [...inputs, ...others];
  const isStdin = (path: string): boolean => path === "-" || path === STREAMS[0];
  const mayReadInput = !letters.includes("n") || letters.includes("f") || /\binputs?\b/.test(filter);
  const needsStdin = paths.some(isStdin) || (inputs.length === 0 && mayReadInput);

  const module = await context.loadWasm("jq.wasm");
  // A process of its own for each call: jq's `main` does not expect to run twice.
  const { FS, callMain } = await createJq({
    thisProgram: "jq",
    env: context.env,
    instantiateWasm: (imports, receive) => receive(new WebAssembly.Instance(module, imports)),
  });
  for (const [descriptor, path] of STREAMS.entries()) {
    FS.close(FS.getStream(descriptor));
    FS.unlink(path);
    FS.writeFile(path, descriptor === 0 && needsStdin ? await context.readBytes("-") : new Uint8Array());
    FS.open(path, descriptor === 0 ? "r" : "w");
  }
  FS.mkdirTree(context.resolvePath("."));
  FS.chdir(context.resolvePath("."));
  for (const path of paths.filter((path) => !isStdin(path))) {
    FS.mkdirTree(context.resolvePath(`${path}/..`));
    FS.writeFile(context.resolvePath(path), await context.readBytes(path));
  }

  const read = (path: string): string => new TextDecoder().decode(FS.readFile(path));
  try {
    const exitCode = callMain([...args]);
    return { stdout: read(STREAMS[1]), stderr: read(STREAMS[2]), exitCode };
  } catch (error) {
    const reason = read(STREAMS[2]).trim().split("\n").at(-1) || toProblem(error).message;
    throw new PerchError(
      "invalid",
      `it ran out of stack or of its 256 MB (${reason}). Look for endless recursion, or work line by line instead of with -s.`,
    );
  }
}

export default {
  summary:
    "jq 1.8, the JSON processor, with all its options: -r -c -s -n -e -R -S -f --arg --argjson --slurpfile --rawfile --args.",
  usage: "[options] FILTER [FILE...]",
  details: `  spans | jq -sc 'group_by(.name) | map({name: .[0].name, n: length}) | sort_by(-.n) | .[:5][]'`,
  runRaw: runJq,
} satisfies Command;
