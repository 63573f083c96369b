import { useEffect, useState } from "react";
import type { ChatRecord } from "@/chat/types";
import { engine } from "@/extension/hub/view-link";
import { Draft } from "./draft";
import { takeEarlyInput } from "./early-input";

/** For one chat: key the component by the chat's id. */
export function useDraft(chat: ChatRecord): [text: string, draft: Pick<Draft, "edit" | "handOver">] {
  const [text, setText] = useState(chat.draft);
  const [draft] = useState(() => new Draft(chat.draft, setText, (draft) => engine.configure(chat.id, { draft })));

  useEffect(() => draft.follow(chat.draft), [draft, chat.draft]);

  useEffect(() => draft.append(takeEarlyInput()), [draft]);

  useEffect(() => {
    const { flush } = draft.saveSoon;
    const mounted = new AbortController();
    for (const type of ["pagehide", "focusout"]) addEventListener(type, flush, { signal: mounted.signal });
    return () => {
      mounted.abort();
      flush();
    };
  }, [draft]);

  return [text, draft];
}
