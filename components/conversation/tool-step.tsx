import { getToolName } from "ai";
import type { ReactElement } from "react";
import type { ToolCall } from "@/chat/messages";
import { stagedIds, stepLabel, stepState } from "@/chat/steps";
import type { ChatRecord } from "@/chat/types";
import { StepCards } from "@/components/changes/cards";
import { Boundary } from "@/components/ui/boundary";
import { Fold } from "./fold";
import { plainStepView, stepViewOf } from "./steps";
import { StateIcon, StateNote } from "./steps/state";
import type { Step, StepView } from "./steps/step-view";
import { Value } from "./steps/value";

interface ToolStepProps {
  id: string;
  part: ToolCall;
  details: unknown;
  activity: ChatRecord["activity"];
}

function InputAndResult({ input, output }: Step<unknown, unknown>): ReactElement {
  return (
    <>
      <Value label="input" value={input} />
      <Value label="result" value={output} />
    </>
  );
}

function StepLine({ view, ...props }: ToolStepProps & { view: StepView }): ReactElement {
  const { id, part, details } = props;
  const { Body = InputAndResult, Card } = view;
  const state = stepState(part, details, props.activity);
  const changeIds = stagedIds(details);
  const step = { id, input: part.input ?? {}, output: part.output, details, state };
  return (
    <div>
      <Fold
        id={id}
        icon={<StateIcon state={state} icon={view.icon} />}
        label={stepLabel(part)}
        note={<StateNote state={state} />}
      >
        <Body {...step} />
        <Value label="error" value={part.errorText} />
      </Fold>
      {Card && <Card {...step} />}
      {changeIds.length > 0 && <StepCards ids={changeIds} />}
    </div>
  );
}

/** A model can send input of any shape, and an imported chat any details: then the call is shown as plain data. */
export function ToolStep(props: ToolStepProps): ReactElement {
  const name = getToolName(props.part);
  return (
    <Boundary fallback={<StepLine view={plainStepView} {...props} />}>
      <StepLine view={stepViewOf(name)} {...props} />
    </Boundary>
  );
}
