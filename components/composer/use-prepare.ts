import { useEffect, useEffectEvent } from "react";
import { engine } from "@/extension/hub/view-link";
import type { PageContext } from "@/page/context";

const SETTLE_MS = 300;

/** Has the engine read ahead once the page has settled, and again when typing starts. */
export function usePrepare(
  chatId: string,
  page: PageContext | undefined,
  tabId: number | undefined,
  isTyping: boolean,
): void {
  // Whatever fails here fails again, and is shown, when the message is sent.
  const prepare = useEffectEvent((context = page) => engine.prepare(chatId, context, tabId).catch(() => {}));

  useEffect(() => {
    const timer = setTimeout(() => prepare(page), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [page]);

  useEffect(() => {
    if (isTyping) void prepare();
  }, [isTyping]);
}
