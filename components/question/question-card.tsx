import { MessageCircleQuestion } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Question } from "@/chat/types";
import { focusInput, useView } from "@/components/app/view-state";
import { Button } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import type { Answers } from "@/tools/tool";
import { QuestionForm } from "./question-form";
import { QuestionText } from "./question-text";

interface QuestionCardProps {
  chatId: string;
  question: Question;
}

/** An answer given in the terminal leaves the user there. */
function returnFocus(): void {
  if (useView.getState().tab === "chat") focusInput();
}

/** It never takes focus: a key meant for the message box must not answer it. */
export function QuestionCard({ chatId, question }: QuestionCardProps): ReactElement {
  const [sending, setSending] = useState(false);

  function answer(answers: Answers): void {
    setSending(true);
    engine.answer(chatId, question.id, answers).then(returnFocus, (error: unknown) => {
      reportError(error);
      setSending(false);
    });
  }

  const [first, ...others] = question.items;
  const isOneClick = first && others.length === 0 && !first.multiple && !first.freeText;
  return (
    <section
      aria-label="Question"
      className="flex flex-col gap-2 overflow-y-auto rounded-xl border border-accent/60 bg-raised px-3 pt-3"
    >
      <p role="status" className="flex items-center gap-1.5 text-accent text-xs">
        <MessageCircleQuestion size={14} aria-hidden />
        Waiting for your answer
      </p>
      <fieldset disabled={sending} className="flex min-w-0 flex-col gap-2">
        {isOneClick ? (
          <>
            <QuestionText item={first} />
            <div className="flex flex-wrap gap-1.5 pb-3">
              {first.choices.map((choice, index) => (
                <Button key={choice} variant={index === 0 ? "primary" : "secondary"} onClick={() => answer([[choice]])}>
                  {choice}
                </Button>
              ))}
            </div>
          </>
        ) : (
          <QuestionForm items={question.items} onAnswer={answer} />
        )}
      </fieldset>
    </section>
  );
}
