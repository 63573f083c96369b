import { MessageCircleDashed, SquarePen } from "lucide-react";
import type { ReactElement } from "react";
import type { ChatRecord } from "@/chat/types";
import { IconButton } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { focusInput, openChat } from "./view-state";

async function createTemporaryChat(phoenix: string): Promise<string> {
  const chatId = await engine.createChat(phoenix);
  await engine.configure(chatId, { temporary: true });
  return chatId;
}

/** A chat with no message is already new, and is kept for its draft. */
export function ChatButtons({ record, empty }: { record: ChatRecord; empty: boolean }): ReactElement {
  const { id, phoenix, temporary } = record;
  return (
    <>
      <IconButton
        icon={SquarePen}
        label="New chat"
        onClick={() => (empty ? focusInput() : openChat(engine.createChat(phoenix)))}
      />
      {empty ? (
        <IconButton
          icon={MessageCircleDashed}
          label="Temporary chat"
          aria-pressed={temporary}
          onClick={() => engine.configure(id, { temporary: !temporary }).then(focusInput, reportError)}
        />
      ) : (
        <IconButton
          icon={MessageCircleDashed}
          label="New temporary chat"
          onClick={() => openChat(createTemporaryChat(phoenix))}
        />
      )}
    </>
  );
}
