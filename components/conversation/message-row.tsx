import { isToolUIPart } from "ai";
import type { ReactElement } from "react";
import { textOf } from "@/chat/messages";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { Spinner } from "@/components/ui/spinner";
import { AnswerStep } from "./answer-step";
import { MessageActions } from "./message-actions";
import { Summary } from "./summary";
import { TraceActions } from "./trace-actions";
import { UserMessage } from "./user-message";

/** Whether something in the message already shows that work goes on. */
function showsProgress({ parts }: ChatMessage): boolean {
  return parts.some((part) =>
    isToolUIPart(part)
      ? part.state.startsWith("input-")
      : (part.type === "text" || part.type === "reasoning") && part.state === "streaming" && part.text.trim() !== "",
  );
}

/** The text of the answer that ends with `lastStep`: all that the assistant wrote since the user did. */
function answerText(messages: ChatMessage[], lastStep: number): string {
  const earlier = messages.slice(0, lastStep + 1);
  const steps = earlier.slice(earlier.findLastIndex(({ role }) => role !== "assistant") + 1);
  return steps.map(textOf).filter(Boolean).join("\n\n");
}

interface MessageRowProps {
  record: ChatRecord;
  messages: ChatMessage[];
  message: ChatMessage;
  index: number;
}

/** One message in its place: an answer's buttons follow its last step, and the chat's progress its last message. */
export function MessageRow({ record, messages, message, index }: MessageRowProps): ReactElement {
  const { activity, problem } = record;
  const busy = activity !== "idle";
  const last = index === messages.length - 1;
  const endsAnswer = last ? !busy : messages[index + 1]?.role !== "assistant";
  const traceId = message.metadata?.traceId;
  const progress =
    activity === "compacting" ? "Summarising the chat" : activity === "working" && !showsProgress(message) && "Working";

  return (
    <>
      {message.metadata?.summary ? (
        <Summary message={message} />
      ) : message.role === "user" ? (
        <UserMessage
          message={message}
          previous={messages.findLast(({ role, metadata }, at) => at < index && role === "user" && !metadata?.summary)}
          busy={busy}
        />
      ) : (
        <article aria-label="Answer" className="group/message">
          <AnswerStep message={message} activity={last ? activity : "idle"} />
          {endsAnswer && (
            <MessageActions
              message={message}
              text={() => answerText(messages, index)}
              latest={last}
              canRetry={last && !problem}
              busy={busy}
            >
              {traceId && <TraceActions record={record} messageId={message.id} traceId={traceId} />}
            </MessageActions>
          )}
        </article>
      )}
      {last && progress && (
        <p className="flex h-6 items-center gap-2 text-[13px] text-muted">
          <Spinner label={progress} />
          {progress}
        </p>
      )}
    </>
  );
}
