import { isToolUIPart } from "ai";
import { Brain } from "lucide-react";
import { memo, type ReactElement } from "react";
import { shownParts } from "@/chat/steps";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { Spinner } from "@/components/ui/spinner";
import { Fold } from "./fold";
import { Markdown } from "./markdown";
import { Sources } from "./sources";
import { ToolStep } from "./tool-step";

type Part = ChatMessage["parts"][number];

interface AnswerStepProps {
  message: ChatMessage;
  /** The chat's activity if this is its last message, else `idle`. */
  activity: ChatRecord["activity"];
}

/** One model step: reasoning, text and tool calls. */
export const AnswerStep = memo(({ message, activity }: AnswerStepProps): ReactElement => {
  const view = (part: Part, index: number): ReactElement | null => {
    const id = `${message.id}:${index}`;
    if (isToolUIPart(part)) {
      const details = message.metadata?.details?.[part.toolCallId];
      return <ToolStep key={id} id={id} part={part} details={details} activity={activity} />;
    }
    if ((part.type !== "text" && part.type !== "reasoning") || !part.text.trim()) return null;
    const unfinished = part.state === "streaming";
    if (part.type === "text") {
      return (
        <div key={id} className="py-1">
          <Markdown text={part.text} streaming={unfinished} />
        </div>
      );
    }
    const thinking = unfinished && activity === "working";
    const icon = thinking ? <Spinner label="Running" /> : <Brain size={14} aria-hidden />;
    return (
      <Fold key={id} id={id} icon={icon} label={thinking ? "Thinking" : "Reasoning"}>
        <div className="text-[13px] text-muted">
          <Markdown text={part.text} streaming={unfinished} />
        </div>
      </Fold>
    );
  };
  return (
    <>
      {shownParts(message.parts).map(view)}
      <Sources message={message} />
      {message.metadata?.incomplete && activity === "idle" && (
        <p className="py-1 text-muted text-xs italic">Stopped before the end</p>
      )}
    </>
  );
});
