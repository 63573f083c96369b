import { fstatSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { once } from "es-toolkit";
import { ChangeDesk } from "@/changes/desk";
import { changeKinds } from "@/changes/index";
import { isFullyApplied, reportChange } from "@/changes/report";
import { governShell, withTeamSkills } from "@/chat/governed-host";
import { PerchError } from "@/lib/problem";
import { PhoenixClient } from "@/phoenix/client";
import { runStaging } from "@/shell/run-staging";
import type { ShellRequest } from "@/shell/types";
import { builtInSkills } from "@/skills/built-in";
import { skillFiles } from "@/skills/skill-files";
import { type CliOptions, connectionOf, pageOf } from "./options";
import { checkFlags, terminalGovernance } from "./policy";
import { openScans } from "./scans";
import { openNodeShell } from "./shell";
import { print, printError } from "./terminal";

const PATIENCE_MS = 5000;

/** Runs `perch sh`, and resolves with the script's exit code, or 1 if a change of its was not wholly applied. */
export async function runOneScript(script: string, options: CliOptions): Promise<number> {
  const phoenix = connectionOf(options);
  const page = await pageOf(options, phoenix);
  const governance = terminalGovernance(options, phoenix);
  const rules = await governance.rules();
  checkFlags(options, rules);
  const shell = governShell(openNodeShell(), governance);
  const desk = new ChangeDesk({ kinds: changeKinds, contextFor: () => ({ phoenix: new PhoenixClient(phoenix) }) });
  const scans = openScans(phoenix, options, governance);
  try {
    const request: ShellRequest = {
      script,
      phoenix,
      page,
      files: new Map(withTeamSkills(builtInSkills, rules).flatMap(skillFiles)),
      readStdin: fstatSync(0).isCharacterDevice() ? undefined : once(readStdin),
      scans: scans.calls,
      mcpServers: [],
      confirmMcpCall: async () => false,
      async confirmSpending({ question, detail, hasYesFlag }) {
        if (!hasYesFlag) throw new PerchError("invalid", `${question}\n${detail}\nAdd --yes to accept.`);
      },
      signal: new AbortController().signal,
    };
    const origin = { phoenix: phoenix.baseUrl, chatId: "perch sh", temporary: true };
    const { stdout, stderr, exitCode, changeIds } = await runStaging(shell, request, {
      stage: (kind, payload) => desk.stage(origin, kind, payload),
      withdraw: (ids, reason) => desk.withdraw(ids, reason),
    });
    print(stdout);
    printError(stderr);

    let allApplied = true;
    for (const id of changeIds) {
      const change = await (await import("./approve")).decideChange(desk, id, options);
      allApplied &&= isFullyApplied(change);
      (isFullyApplied(change) ? print : printError)(`${reportChange(change)}\n`);
    }
    return exitCode || (allApplied ? 0 : 1);
  } finally {
    shell.close();
    await scans.close();
  }
}

async function readStdin(): Promise<Uint8Array> {
  const notice = setTimeout(
    () => printError("perch: waiting for standard input to end. If there is none, add < /dev/null\n"),
    PATIENCE_MS,
  );
  return buffer(process.stdin).finally(() => clearTimeout(notice));
}
