import { Hourglass } from "lucide-react";
import { ProgressBar } from "@/components/ui/progress-bar";
import { count } from "@/lib/words";
import type { WaitDetails, WaitInput } from "@/tools/wait";
import type { StepView } from "./step-view";

export const wait: StepView<WaitInput, WaitDetails> = {
  icon: Hourglass,
  Card: ({ details, state }) =>
    details?.experiments.map(({ id, name, runs, expectedRuns, scores }) => (
      <div key={id} className="mb-1 ml-5.5 space-y-1 text-muted text-xs">
        <p className="flex justify-between gap-2">
          <span className="truncate">{name}</span>
          <span className="shrink-0 tabular-nums">
            {runs} of {count(expectedRuns, "run")}
            {scores > 0 && ` · ${count(scores, "score")}`}
          </span>
        </p>
        {state === "running" && <ProgressBar label={`Runs of ${name}`} done={runs} total={expectedRuns} />}
      </div>
    )),
};
