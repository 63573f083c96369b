import { Check, Network } from "lucide-react";
import { Fold } from "@/components/conversation/fold";
import { Markdown } from "@/components/conversation/markdown";
import type { DelegateDetails, DelegateInput } from "@/tools/delegate";
import { StateIcon, StateNote } from "./state";
import type { StepView } from "./step-view";

export const delegate: StepView<DelegateInput, DelegateDetails> = {
  icon: Network,
  Card: ({ id, input, details, state: callState }) =>
    details && (
      <ul aria-label="Sub-agents" className="ml-5.5">
        {details.subagents.map(({ state: lastState, steps, activity, answer }, index) => {
          const { title = "Sub-agent", task } = input.tasks?.[index] ?? {};
          const state = callState === "interrupted" && lastState !== "done" ? callState : lastState;
          const key = `${id}:${index}`;
          return (
            <li key={key}>
              <Fold
                id={key}
                icon={<StateIcon state={state} icon={Check} />}
                label={title}
                note={<StateNote state={state} />}
              >
                <p className="wrap-anywhere whitespace-pre-wrap text-[13px] text-muted">{task}</p>
                {answer && <Markdown text={answer} />}
              </Fold>
              {state === "running" && (
                <p className="ml-5.5 truncate text-muted text-xs">
                  {steps > 0 && `Step ${steps} · `}
                  {activity}
                </p>
              )}
            </li>
          );
        })}
      </ul>
    ),
};
