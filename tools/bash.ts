import { z } from "zod";
import type { ClientTool, ToolContext } from "./tool";

const inputSchema = z.object({
  summary: z.string().optional().describe("What this does, in a few plain words, for the user"),
  command: z.string(),
});

export type BashInput = z.infer<typeof inputSchema>;

export interface BashDetails {
  exitCode: number;
  /** The changes that the script staged, and its output, kept for as long as they may wait. */
  staged?: { changeIds: string[]; output: string };
  /** The scans whose findings are shown under the step. */
  themedScans?: string[];
}

const STDERR_SHARE = 0.25;

async function reportDecisions({ staged }: BashDetails, context: ToolContext<BashDetails>): Promise<string> {
  if (!staged) throw new Error("Interrupted before it finished.");
  return `${staged.output}\n${await context.settleChanges(staged.changeIds)}`;
}

export const bash: ClientTool<BashInput, BashDetails> = {
  description:
    "Runs a bash script in the sandboxed shell. Long output is cut and saved whole in the workspace, " +
    "so filter and aggregate with jq before you print.",
  inputSchema,
  forSubagents: true,
  async run({ command }, context) {
    const { stdout, stderr, exitCode, changeIds, themedScans } = await context.runShell(command);
    const cap = async (text: string, limit: number): Promise<string> => {
      if (text.length <= limit) return text.trimEnd();
      const path = await context.saveFile("outputs", "txt", text);
      const head = text.slice(0, limit).toWellFormed();
      const shownLines = head.split("\n").length;
      return (
        `${head}\n[Cut in line ${shownLines}, after ${limit} of ${text.length} characters. ` +
        `All of it is in ${path}: read on with grep, jq, sed -n or cut -c.]`
      );
    };
    const errors = await cap(stderr, Math.floor(context.outputLimit * STDERR_SHARE));
    const output = await cap(stdout, context.outputLimit - errors.length);
    const lines = [output, errors && `stderr: ${errors}`, exitCode !== 0 && `exit code ${exitCode}`];
    const text = lines.filter(Boolean).join("\n") || "(no output)";
    const details = {
      exitCode,
      ...(themedScans.length > 0 && { themedScans }),
      ...(changeIds.length > 0 && { staged: { changeIds, output: text } }),
    };
    context.showDetails(details);
    return details.staged ? reportDecisions(details, context) : text;
  },
  resume: reportDecisions,
};
