import { unionBy } from "es-toolkit";
import { ArrowUp, Square, X } from "lucide-react";
import { type ReactElement, type Ref, useImperativeHandle, useRef, useState } from "react";
import type { ChatRecord } from "@/chat/types";
import { openChat } from "@/components/app/view-state";
import { ApprovalMode } from "@/components/changes/approval-mode";
import { IconButton } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { toProblem } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import { AttachButton, AttachmentList, DropHint } from "./attachments";
import { ContextChips } from "./context-chips";
import { changeExtras, NO_EXTRAS, useExtras } from "./extras";
import { MessageField } from "./message-field";
import { ModelControls } from "./model-controls";
import { Queue } from "./queue";
import { Suggestions } from "./suggestions";
import { mentionedIn } from "./trigger";
import { useAttaching } from "./use-attaching";
import { useDraft } from "./use-draft";
import { usePageChips } from "./use-page-chips";
import { usePrepare } from "./use-prepare";

const PLACEHOLDERS: Record<ChatRecord["activity"], string> = {
  idle: "Ask, / for skills, @ to mention",
  working: "Queue another message",
  compacting: "Queue a message",
  waiting: "Answer above, or queue a message",
};

export interface ComposerHandle {
  focus(): void;
}

interface ComposerProps {
  chat: ChatRecord;
  page: PageContext | undefined;
  /** The tab that shows the page. */
  tabId?: number;
  /** The chat has no messages yet. */
  empty: boolean;
  ref?: Ref<ComposerHandle>;
}

/** For one chat: key it, or a parent, by the chat's id. */
export function Composer({ chat, page, tabId, empty, ref }: ComposerProps): ReactElement {
  const field = useRef<HTMLTextAreaElement>(null);
  const focus = (): void => field.current?.focus();
  useImperativeHandle(ref, () => ({ focus }));

  const [text, draft] = useDraft(chat);
  const { files, mentions } = useExtras(chat.id);
  const { context, ...chips } = usePageChips(page);
  const [problems, setProblems] = useState<string[]>([]);
  const attaching = useAttaching(chat.id, setProblems);
  usePrepare(chat.id, context, tabId, text !== "");

  // The chat shows its own problem already.
  const ownProblems = problems.filter((problem) => problem !== chat.problem?.message);
  const isBusy = chat.activity !== "idle";
  const canSend = (text.trim() !== "" || files.length > 0) && !attaching.isReading;

  async function deliver(message: string): Promise<void> {
    changeExtras(chat.id, () => NO_EXTRAS);
    try {
      const attachments = files.map(({ attachment }) => attachment);
      await engine.send(chat.id, {
        text: message,
        page: context,
        tabId,
        mentions: mentionedIn(message, mentions),
        attachments,
      });
    } catch (error) {
      changeExtras(chat.id, (now) => ({ files: [...files, ...now.files], mentions: [...mentions, ...now.mentions] }));
      throw error;
    }
  }

  async function startNewChat(): Promise<void> {
    await engine.configure(chat.id, { draft: "" });
    if (!empty) await openChat(engine.createChat(chat.phoenix));
  }

  function watchSending(sending: Promise<void>): void {
    setProblems([]);
    focus();
    sending.catch((error: unknown) => setProblems([toProblem(error).message]));
  }

  function send(): void {
    const message = text.trim();
    if (canSend) watchSending(draft.handOver(message === "/new" ? startNewChat : () => deliver(message)));
  }

  return (
    <div className="flex flex-col gap-2">
      {empty && context && (
        <Suggestions page={context} isHidden={text !== ""} onAsk={(question) => watchSending(deliver(question))} />
      )}
      <Queue chat={chat} onChange={focus} />
      {ownProblems.length > 0 && (
        <div role="alert" className="flex items-start rounded-lg bg-danger/10 pl-2.5 text-xs">
          <p className="wrap-anywhere max-h-28 grow overflow-y-auto whitespace-pre-line py-1.5">
            {ownProblems.join("\n")}
          </p>
          <IconButton icon={X} label="Dismiss" onClick={() => setProblems([])} />
        </div>
      )}
      <div className="relative rounded-xl border border-line-strong bg-raised shadow-xs has-[textarea:focus]:border-accent">
        {attaching.isDragging && <DropHint />}
        <ContextChips {...chips} onChange={focus} />
        <AttachmentList
          files={files}
          onRemove={(id) => {
            changeExtras(chat.id, (now) => ({ files: now.files.filter((file) => file.id !== id) }));
            focus();
          }}
        />
        <MessageField
          ref={field}
          phoenix={chat.phoenix}
          text={text}
          mentions={mentions}
          placeholder={PLACEHOLDERS[chat.activity]}
          onEdit={(edited) => draft.edit(edited)}
          onMention={(object) =>
            changeExtras(chat.id, (now) => ({ mentions: unionBy(now.mentions, [object], ({ id }) => id) }))
          }
          onPaste={attaching.onPaste}
          onEnter={send}
        />
        <div className="flex items-center gap-0.5 px-1.5 pb-1.5">
          <AttachButton onFiles={(picked) => attaching.attach(picked).then(focus)} />
          <ApprovalMode chat={chat} />
          <ModelControls chat={chat} />
          <div className="ml-auto flex gap-1 pl-1">
            {isBusy && (
              <IconButton
                icon={Square}
                label="Stop"
                variant="secondary"
                className="rounded-full *:size-2.5 *:fill-current"
                onClick={() => engine.stop(chat.id).then(focus, reportError)}
              />
            )}
            <IconButton
              icon={ArrowUp}
              label="Send"
              variant="primary"
              className="rounded-full"
              disabled={!canSend}
              onClick={send}
            />
          </div>
        </div>
      </div>
    </div>
  );
}
