import { Bird } from "lucide-react";
import { lazy, type ReactElement, Suspense, useEffect, useRef } from "react";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { Composer, type ComposerHandle } from "@/components/composer/composer";
import { ProblemNotice } from "@/components/conversation/problem-notice";
import { Usage } from "@/components/conversation/usage";
import { QuestionCard } from "@/components/question/question-card";
import { Placeholder } from "@/components/ui/placeholder";
import type { Settings } from "@/extension/settings";
import type { PageContext } from "@/page/context";
import { useView } from "./view-state";

const Conversation = lazy(async () => ({
  default: (await import("@/components/conversation/conversation")).Conversation,
}));

interface ChatTabProps {
  record: ChatRecord;
  messages: ChatMessage[];
  page: PageContext | undefined;
  settings: Settings;
}

export function ChatTab({ record, messages, page, settings }: ChatTabProps): ReactElement {
  const composer = useRef<ComposerHandle>(null);
  const focusRequests = useView((state) => state.focusRequests);
  useEffect(() => composer.current?.focus(), [focusRequests]);

  const { problem, questions } = record;
  const empty = messages.length === 0;
  return (
    <>
      {empty ? (
        <Placeholder icon={Bird} title="Ask Perch" text="It sees the page you are on and reads your Phoenix." />
      ) : (
        <Suspense fallback={<div className="flex-1" />}>
          <Conversation record={record} messages={messages} />
        </Suspense>
      )}
      <div className="mx-auto flex w-full min-h-0 max-w-3xl flex-col gap-2 px-3">
        {problem && <ProblemNotice record={record} problem={problem} />}
        {questions.length > 0 && (
          <div className="flex max-h-[50vh] flex-col gap-2 overflow-y-auto">
            {questions.map((question) => (
              <QuestionCard key={question.id} chatId={record.id} question={question} />
            ))}
          </div>
        )}
        <Composer ref={composer} chat={record} page={page} empty={empty} />
      </div>
      <Usage messages={messages} model={record.model ?? settings.model} />
    </>
  );
}
