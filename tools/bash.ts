import { z } from "zod";
import type { ShellOutput } from "@/shell/types";
import type { ClientTool } from "./tool";

const inputSchema = z.object({
  summary: z.string().optional().describe("What this does, in a few plain words, for the user"),
  command: z.string(),
});

export type BashInput = z.infer<typeof inputSchema>;

export interface BashDetails {
  exitCode: number;
}

const STDERR_SHARE = 0.25;

export const bash: ClientTool<BashInput, BashDetails> = {
  description:
    "Runs a bash script in the sandboxed shell. Long output is cut and saved whole in the workspace, " +
    "so filter and aggregate with jq before you print.",
  inputSchema,
  forSubagents: true,
  async run({ command }, context) {
    const { stdout, stderr, exitCode }: ShellOutput = await context.runShell(command);
    context.showDetails({ exitCode });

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
    return lines.filter(Boolean).join("\n") || "(no output)";
  },
};
