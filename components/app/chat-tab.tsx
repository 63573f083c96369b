import { Bird } from "lucide-react";
import { lazy, type ReactElement, Suspense } from "react";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { ProblemNotice } from "@/components/conversation/problem-notice";
import { Usage } from "@/components/conversation/usage";
import { Placeholder } from "@/components/ui/placeholder";
import { useSettings } from "@/components/use-settings";
import type { PageContext } from "@/page/context";

const Conversation = lazy(async () => ({
  default: (await import("@/components/conversation/conversation")).Conversation,
}));

interface ChatTabProps {
  record: ChatRecord;
  messages: ChatMessage[];
  page: PageContext | undefined;
}

export function ChatTab({ record, messages }: ChatTabProps): ReactElement | null {
  const settings = useSettings();
  if (!settings) return null;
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
      <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-3">
        {record.problem && <ProblemNotice record={record} problem={record.problem} />}
      </div>
      <Usage messages={messages} model={record.model ?? settings.model} />
    </>
  );
}
