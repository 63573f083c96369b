import { Bash, type CommandName, getCommandNames } from "just-bash/browser";
import { toProblem } from "@/lib/problem";
import { bytesToByteString } from "./byte-string";
import { lines, type ScriptContext } from "./command";
import type { ShellFilesystem } from "./filesystem";
import { MAX_LOOP_ITERATIONS } from "./limits";
import type { ScriptJob } from "./protocol";
import { bindCommands, COMMAND_NAMES } from "./run-command";
import { needsStdinUpFront, UNREAD_STDIN } from "./stdin";
import { type ShellOutput, WORKSPACE_DIRECTORY } from "./types";

/** These need libraries that only Node has, or that would double the Worker's size. */
const LEFT_OUT = ["gzip", "gunzip", "zcat", "html-to-markdown"];

const BUILT_IN_COMMANDS = getCommandNames().filter((name) => !LEFT_OUT.includes(name)) as CommandName[];

/** The host bounds a script by its computing time, so counts that honest work can reach are lifted. */
const UNBOUNDED = Number.MAX_SAFE_INTEGER;

const EXECUTION_LIMITS = {
  maxLoopIterations: MAX_LOOP_ITERATIONS,
  maxCommandCount: UNBOUNDED,
  maxWorkUnits: UNBOUNDED,
  maxAwkIterations: UNBOUNDED,
  maxInputBytes: UNBOUNDED,
  maxOutputSize: 2 ** 31 - 1,
  // The longest that a timer can wait: a script may be waiting for the user.
  maxExecutionTimeMs: 2 ** 31 - 1,
};

const LIMIT_ADVICE = ". Look for an endless loop or recursion, or do the work in jq, awk or sqlite3.";

type Job = Pick<ScriptJob, "script" | "hasStdin">;

/** Has the interpreter's code compiled while the model is still thinking, instead of in its first script. */
export function warmUpInterpreter(): void {
  void new Bash({ defenseInDepth: false }).exec("set -o pipefail; echo $((1)) | cat > file");
}

/** A fresh shell for one script: files last from one script to the next, variables and `cd` do not. */
export function prepareShell(fs: ShellFilesystem): (job: Job, context: ScriptContext) => Promise<ShellOutput> {
  let running: ScriptContext;
  const bash = new Bash({
    fs,
    cwd: WORKSPACE_DIRECTORY,
    env: { HOME: "/home/user", LANG: "C.UTF-8" },
    commands: BUILT_IN_COMMANDS,
    customCommands: bindCommands(() => running),
    executionLimits: EXECUTION_LIMITS,
    defenseInDepth: false,
    sleep: (milliseconds) => running.host.sleep(milliseconds),
  });
  return (job, context) => {
    running = context;
    return runScript(bash, job, context);
  };
}

async function runScript(bash: Bash, job: Job, context: ScriptContext): Promise<ShellOutput> {
  const readStdin = async (): Promise<string> =>
    needsStdinUpFront(bash.transform(job.script).ast, COMMAND_NAMES)
      ? bytesToByteString(await context.host.readStdin())
      : UNREAD_STDIN;

  try {
    const stdin = job.hasStdin ? await readStdin() : undefined;
    const { stdout, stderr, exitCode } = await bash.exec(`set -o pipefail; ${job.script}`, {
      stdin,
      stdinKind: "bytes",
      rawScript: true,
    });
    return { stdout, stderr: stderr.replace(/,? increase executionLimits\.\w+/g, LIMIT_ADVICE), exitCode };
  } catch (error) {
    return { stdout: "", stderr: lines([`bash: ${toProblem(error).message}`]), exitCode: 2 };
  }
}
