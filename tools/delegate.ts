import { z } from "zod";
import { toProblem } from "@/lib/problem";
import type { ClientTool, SubagentProgress } from "./tool";

const inputSchema = z.object({
  tasks: z
    .array(z.object({ title: z.string(), task: z.string().describe("Complete: it sees the page, but not this chat") }))
    .min(1)
    .max(6),
});

export type DelegateInput = z.infer<typeof inputSchema>;

export interface DelegateDetails {
  /** In the order of the input's tasks. */
  subagents: (SubagentProgress & { state: "running" | "done" | "failed"; answer?: string })[];
}

export const delegate: ClientTool<DelegateInput, DelegateDetails> = {
  description:
    "Runs sub-agents side by side, each with a fresh context and a read-only shell, and returns their 200-word answers. " +
    "For separate investigations that each need much reading.",
  inputSchema,
  async run({ tasks }, context) {
    let subagents: DelegateDetails["subagents"] = tasks.map(() => ({
      state: "running",
      steps: 0,
      activity: "Starting",
    }));
    const update = (index: number, change: Partial<DelegateDetails["subagents"][number]>): void => {
      subagents = subagents.map((subagent, at) => (at === index ? { ...subagent, ...change } : subagent));
      context.showDetails({ subagents });
    };
    context.showDetails({ subagents });

    const answerLimit = Math.floor(context.outputLimit / tasks.length);
    const reports = tasks.map(async ({ title, task }, index) => {
      const outcome = await context
        .runSubagent(task, (progress) => update(index, progress))
        .then(
          (answer) => ({ state: "done" as const, answer }),
          (error: unknown) => ({ state: "failed" as const, answer: `Failed: ${toProblem(error).message}` }),
        );
      update(index, outcome);
      const { answer } = outcome;
      if (answer.length <= answerLimit) return `## ${title}\n${answer}`;
      const path = await context.saveFile("outputs", "md", answer);
      return `## ${title}\n${answer.slice(0, answerLimit).toWellFormed()}\n[Cut. All of it is in ${path}.]`;
    });
    return (await Promise.all(reports)).join("\n\n");
  },
};
