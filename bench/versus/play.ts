import { Mailbox } from "@/scripts/manual/mailbox";
import { sectionsOf } from "@/scripts/manual/request";
import { serveManualModel } from "@/scripts/manual/server";
import type { Project } from "@/tests/support/phoenix";
import type { TestBrowser } from "@/tests/support/test-browser";
import { toPortable } from "./portable";
import { type Exchange, newRun, runTask } from "./run-task";
import { counts, saveScript } from "./scripts";
import { SIDES, type SideName, titleReply } from "./sides";
import { TASKS } from "./tasks";

const PLAYER_TIMEOUT_MS = 3_600_000;

export interface PlayOptions {
  side: SideName;
  folder: string;
  /** Counted from 1. All of them by default. */
  tasks?: string[];
}

/** Runs a side's tasks against the manual model, and keeps the replies of each right run as that task's script. */
export async function play(browser: TestBrowser, project: Project, options: PlayOptions): Promise<void> {
  const mailbox = new Mailbox(options.folder, console.error);
  let exchanges: Exchange[] = [];
  const exchange: Mailbox["exchange"] = async (raw, request, hungUp) => {
    const sections = sectionsOf(request);
    const title = titleReply(
      request.tools.map((tool) => tool.function.name),
      sections.join(),
    );
    if (title) return title;
    const reply = await mailbox.exchange(raw, request, hungUp);
    if (reply) exchanges.push({ shown: sections.join("\n"), reply });
    return reply;
  };
  await using cleanup = new AsyncDisposableStack();
  const server = await serveManualModel({ exchange }, 0);
  cleanup.defer(server.close);
  const side = cleanup.use(await SIDES[options.side](browser, server.url));

  for (const task of TASKS.filter((_, index) => options.tasks?.includes(String(index + 1)) ?? true)) {
    await using run = await newRun(project);
    exchanges = run.exchanges;
    const faults = await runTask(side, task, run, PLAYER_TIMEOUT_MS);
    const isKept = counts(side.name, faults);
    console.log(`${task.name}: ${faults.join("; ") || "right"}. ${isKept ? "Saved" : "Not saved"}.`);
    if (isKept)
      saveScript(side.name, task, await Promise.all(exchanges.map(({ reply }) => toPortable(reply, run.scene))));
  }
}
