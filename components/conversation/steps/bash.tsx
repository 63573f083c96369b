import { SquareTerminal } from "lucide-react";
import { use } from "react";
import { ChatScope } from "@/components/conversation/chat-scope";
import { onDemand } from "@/components/ui/on-demand";
import type { BashDetails, BashInput } from "@/tools/bash";
import type { StepView } from "./step-view";
import { Value } from "./value";

const FindingsCard = onDemand(async () => (await import("@/components/findings/findings-card")).FindingsCard);

export const bash: StepView<BashInput, BashDetails> = {
  icon: SquareTerminal,
  Body: ({ input, output }) => (
    <>
      <Value label="command" value={input.command} />
      <Value label="output" value={output} />
    </>
  ),
  Card({ details }) {
    const scope = use(ChatScope);
    return details?.themedScans?.map((scanId) => <FindingsCard key={scanId} scanId={scanId} {...scope} />);
  },
};
