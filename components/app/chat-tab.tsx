import { Bird } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { Composer, type ComposerHandle } from "@/components/composer/composer";
import { ProblemNotice } from "@/components/conversation/problem-notice";
import { Usage } from "@/components/conversation/usage";
import { onDemand } from "@/components/ui/on-demand";
import { Placeholder } from "@/components/ui/placeholder";
import type { Settings } from "@/extension/settings";
import type { PageContext } from "@/page/context";
import { OpenWork } from "./open-work";
import { useView } from "./view-state";

const Conversation = onDemand(async () => (await import("@/components/conversation/conversation")).Conversation);

interface ChatTabProps {
  record: ChatRecord;
  messages: ChatMessage[];
  page: PageContext | undefined;
  settings: Settings;
}

export function ChatTab({ record, messages, page, settings }: ChatTabProps): ReactElement {
  const composer = useRef<ComposerHandle>(null);
  const tabId = useView(({ page }) => (page?.state === "phoenix" ? page.tabId : undefined));
  const focusRequests = useView((state) => state.focusRequests);
  useEffect(() => composer.current?.focus(), [focusRequests]);
  // Ready before the first message is sent.
  useEffect(Conversation.preload, []);

  const { problem } = record;
  const empty = messages.length === 0;
  return (
    <>
      {empty ? (
        <Placeholder icon={Bird} title="Ask Perch" text="It sees the page you are on and reads your Phoenix." />
      ) : (
        <div className="relative min-h-0 flex-1 overflow-hidden">
          <Conversation record={record} messages={messages} />
        </div>
      )}
      <div className="mx-auto flex w-full min-h-0 max-w-3xl flex-col gap-2 px-3">
        {problem && <ProblemNotice record={record} problem={problem} />}
        <OpenWork record={record} />
        <Composer ref={composer} chat={record} page={page} tabId={tabId} empty={empty} />
      </div>
      <Usage messages={messages} model={record.model ?? settings.model} />
    </>
  );
}
