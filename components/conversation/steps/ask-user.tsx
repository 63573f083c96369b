import { MessageCircleQuestion } from "lucide-react";
import type { AskUserDetails, AskUserInput } from "@/tools/ask-user";
import type { StepView } from "./step-view";

export const askUser: StepView<AskUserInput, AskUserDetails> = {
  icon: MessageCircleQuestion,
  Card: ({ input, details }) =>
    details && (
      <dl className="wrap-anywhere mb-1 ml-5.5 text-[13px]">
        {input.questions?.map((item, index) => (
          <div key={item?.question} className="py-0.5">
            <dt className="text-muted">{item?.question}</dt>
            <dd>{details.answers?.[index]?.join(", ") || "Skipped"}</dd>
          </div>
        ))}
      </dl>
    ),
};
