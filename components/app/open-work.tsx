import type { ReactElement } from "react";
import type { ChatRecord } from "@/chat/types";
import { QuestionCard } from "@/components/question/question-card";
import { ScanCards } from "@/components/scans/scan-cards";

/** What stands above the input, in the chat and the terminal alike: scans under way, and questions to answer. */
export function OpenWork({ record: { id, phoenix, questions } }: { record: ChatRecord }): ReactElement {
  return (
    <>
      <ScanCards phoenix={phoenix} chatId={id} />
      {questions.length > 0 && (
        <div className="flex max-h-[55vh] flex-col gap-2 overflow-y-auto *:not-only:shrink-0">
          {questions.map((question) => (
            <QuestionCard key={question.id} chatId={id} question={question} />
          ))}
        </div>
      )}
    </>
  );
}
