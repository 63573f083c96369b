import { type ReactElement, useState } from "react";
import { MAX_TITLE_LENGTH } from "@/chat/limits";
import type { ChatListing } from "@/chat/types";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";

export function RenameDialog({ chat, onClose }: { chat: ChatListing; onClose(): void }): ReactElement {
  const [title, setTitle] = useState(chat.title);
  return (
    <Dialog title="Rename the chat" onClose={onClose}>
      <form
        className="flex gap-2"
        action={() => engine.configure(chat.id, { title: title.trim() }).then(onClose, reportError)}
      >
        <Input
          aria-label="Title"
          maxLength={MAX_TITLE_LENGTH}
          value={title}
          onChange={(event) => setTitle(event.target.value)}
        />
        <Button type="submit" variant="primary" className="h-8" disabled={!title.trim()}>
          Rename
        </Button>
      </form>
    </Dialog>
  );
}
