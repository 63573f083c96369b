import { FoldVertical } from "lucide-react";
import type { ReactElement } from "react";
import { textOf } from "@/chat/messages";
import type { ChatMessage } from "@/chat/types";
import { Fold } from "./fold";
import { Markdown } from "./markdown";

/** What the model knows of everything above it. */
export function Summary({ message }: { message: ChatMessage }): ReactElement {
  return (
    <div className="my-2 border-line border-y border-dashed py-1.5">
      <Fold id={message.id} icon={<FoldVertical size={14} aria-hidden />} label="Summary of earlier messages">
        <Markdown text={textOf(message)} />
      </Fold>
    </div>
  );
}
