import { SquareTerminal } from "lucide-react";
import type { BashDetails, BashInput } from "@/tools/bash";
import type { StepView } from "./step-view";
import { Value } from "./value";

export const bash: StepView<BashInput, BashDetails> = {
  icon: SquareTerminal,
  label: ({ input }) => input.summary || input.command || "Running a command",
  failed: ({ exitCode }) => exitCode !== 0,
  Body: ({ input, output }) => (
    <>
      <Value label="command" value={input.command} />
      <Value label="output" value={output} />
    </>
  ),
};
