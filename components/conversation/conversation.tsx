import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { type MouseEvent, type ReactElement, useCallback, useLayoutEffect, useMemo, useRef } from "react";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { Boundary } from "@/components/ui/boundary";
import { IconButton } from "@/components/ui/button";
import { ChatScope } from "./chat-scope";
import { MessageRow } from "./message-row";
import { useFollowEnd } from "./use-follow-end";

const ESTIMATED_ROW_PX = 96;
const JUMP_BUTTON_BEYOND_PX = 160;

/** Fills a positioned parent. */
export function Conversation({ record, messages }: { record: ChatRecord; messages: ChatMessage[] }): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const scope = useMemo(() => ({ chatId: record.id, phoenix: record.phoenix }), [record.id, record.phoenix]);
  const list = useVirtualizer({
    count: messages.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => messages[index]?.id ?? index, [messages]),
    estimateSize: () => ESTIMATED_ROW_PX,
    initialOffset: () => messages.length * ESTIMATED_ROW_PX,
    overscan: 4,
    paddingStart: 4,
    paddingEnd: 12,
  });

  const busy = record.activity !== "idle";
  const follow = useFollowEnd(list);
  useLayoutEffect(() => {
    if (busy) follow(true);
  }, [follow, busy]);

  // A step that is opened to be read stays where it is.
  const stayOnExpand = ({ target }: MouseEvent): void => {
    if ((target as Element).closest("[aria-expanded=false]")) follow(false);
  };

  return (
    <ChatScope value={scope}>
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        // Rows come and go with scrolling, which is no news to announce.
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onClickCapture={stayOnExpand}
        className="absolute inset-0 overflow-y-auto overflow-x-hidden overscroll-contain -outline-offset-2 [overflow-anchor:none]"
      >
        <div className="relative mx-auto max-w-3xl" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ key, index, start }) => (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              className="absolute inset-x-3"
              style={{ top: start }}
            >
              <Boundary fallback={<p className="py-1 text-muted italic">This message can't be shown.</p>}>
                <MessageRow
                  record={record}
                  messages={messages}
                  message={messages[index] as ChatMessage}
                  index={index}
                />
              </Boundary>
            </div>
          ))}
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-0 bottom-0 h-3 bg-linear-to-t from-canvas" />
      <p aria-live="polite" className="sr-only">
        {busy ? "Perch's turn" : "Your turn"}
      </p>
      {!list.isAtEnd(JUMP_BUTTON_BEYOND_PX) && (
        <IconButton
          icon={ArrowDown}
          label="Go to the end"
          variant="secondary"
          className="absolute inset-x-0 bottom-2 mx-auto rounded-full! bg-raised shadow-md"
          onClick={() => follow(true)}
        />
      )}
    </ChatScope>
  );
}
