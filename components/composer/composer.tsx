import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type ReactElement, type Ref, useImperativeHandle, useRef, useState } from "react";
import type { ChatRecord } from "@/chat/types";
import { IconButton } from "@/components/ui/button";
import { engine } from "@/extension/hub/view-link";
import { toProblem } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import { ContextChips } from "./context-chips";
import { useDraft } from "./use-draft";
import { usePageChips } from "./use-page-chips";

export interface ComposerHandle {
  focus(): void;
}

interface ComposerProps {
  chat: ChatRecord;
  page: PageContext | undefined;
  /** The chat has no messages yet. */
  empty: boolean;
  ref?: Ref<ComposerHandle>;
}

export function Composer(props: ComposerProps): ReactElement {
  return <MessageBox key={props.chat.id} {...props} />;
}

function MessageBox({ chat, page, ref }: ComposerProps): ReactElement {
  const input = useRef<HTMLTextAreaElement>(null);
  const focus = (): void => input.current?.focus();
  useImperativeHandle(ref, () => ({ focus }));
  const [text, draft] = useDraft(chat);
  const { context, ...chips } = usePageChips(page);
  const [problem, setProblem] = useState<string>();
  const report = (error: unknown): void => setProblem(toProblem(error).message);

  function send(): void {
    if (!text.trim()) return;
    setProblem(undefined);
    draft.handOver(() => engine.send(chat.id, { text: text.trim(), page: context })).catch(report);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="flex flex-col gap-2">
      {problem && <p role="alert">{problem}</p>}
      <div className="rounded-xl border border-line-strong bg-raised focus-within:border-accent">
        <ContextChips {...chips} onChange={focus} />
        <textarea
          ref={input}
          aria-label="Message"
          placeholder="Ask about this page"
          value={text}
          onChange={(event) => draft.edit(event.target.value)}
          onKeyDown={onKeyDown}
          className="field-sizing-content block max-h-[35vh] min-h-10 w-full resize-none px-3 py-2 outline-none placeholder:text-muted"
        />
        <div className="flex justify-end gap-1 px-2 pb-2">
          {chat.activity !== "idle" && (
            <IconButton icon={Square} label="Stop" onClick={() => engine.stop(chat.id).catch(report)} />
          )}
          <IconButton icon={ArrowUp} label="Send" variant="primary" disabled={!text.trim()} onClick={send} />
        </div>
      </div>
    </div>
  );
}
