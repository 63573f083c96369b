import { fstatSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { once } from "es-toolkit";
import { builtInSkills } from "@/skills/built-in";
import { skillFiles } from "@/skills/skill-files";
import { type CliOptions, connectionOf, pageOf } from "./options";
import { openNodeShell } from "./shell";
import { print, printError } from "./terminal";

const PATIENCE_MS = 5000;

/** Runs `perch sh`, and resolves with the script's exit code. */
export async function runOneScript(script: string, options: CliOptions): Promise<number> {
  const phoenix = connectionOf(options);
  const page = await pageOf(options, phoenix);
  const shell = openNodeShell();
  try {
    const { stdout, stderr, exitCode } = await shell.run({
      script,
      phoenix,
      page,
      files: new Map(builtInSkills.flatMap(skillFiles)),
      readStdin: fstatSync(0).isCharacterDevice() ? undefined : once(readStdin),
      mcpServers: [],
      confirmMcpCall: async () => false,
      signal: new AbortController().signal,
    });
    print(stdout);
    printError(stderr);
    return exitCode;
  } finally {
    shell.close();
  }
}

async function readStdin(): Promise<Uint8Array> {
  const notice = setTimeout(
    () => printError("perch: waiting for standard input to end. If there is none, add < /dev/null\n"),
    PATIENCE_MS,
  );
  return buffer(process.stdin).finally(() => clearTimeout(notice));
}
