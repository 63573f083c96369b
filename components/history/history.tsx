import { groupBy } from "es-toolkit";
import { MessagesSquare, SearchX, Upload } from "lucide-react";
import { type ChangeEvent, type KeyboardEvent, type ReactElement, useRef, useState } from "react";
import { focusInput, openChat } from "@/components/app/view-state";
import { IconButton } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Placeholder } from "@/components/ui/placeholder";
import { ChatRow } from "./chat-row";
import { periodOf } from "./period";
import { importChat } from "./transfer";
import { useChatList } from "./use-chat-list";

function WhenInSight({ run }: { run(): void }): ReactElement {
  const observe = (element: HTMLDivElement): (() => void) => {
    const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && run());
    observer.observe(element);
    return () => observer.disconnect();
  };
  return <div ref={observe} className="pointer-events-none -mt-64 h-64" />;
}

/** The chats of one Phoenix. */
export function History({ phoenix, currentId }: { phoenix: string; currentId: string }): ReactElement {
  const [search, setSearch] = useState("");
  const { chats, loadMore } = useChatList(phoenix, search.trim());
  const filePicker = useRef<HTMLInputElement>(null);
  const now = new Date();

  const importPicked = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const file = target.files?.[0];
    if (file) void openChat(importChat(phoenix, file));
    target.value = "";
  };
  const leaveOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    if (search) setSearch("");
    else focusInput();
  };

  return (
    <div className="mx-auto flex min-h-0 w-full max-w-3xl flex-1 flex-col">
      <div className="flex items-center gap-1.5 pt-2.5 pr-1.5 pb-1 pl-3">
        <Input
          type="search"
          aria-label="Search chats"
          placeholder="Search chats"
          autoFocus
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={leaveOnEscape}
        />
        <IconButton icon={Upload} label="Import a chat" onClick={() => filePicker.current?.click()} />
        <input ref={filePicker} type="file" accept=".json,application/json" hidden onChange={importPicked} />
      </div>
      {chats?.length === 0 ? (
        search.trim() ? (
          <Placeholder icon={SearchX} title="No chat matches" text="The search covers titles and what was said." />
        ) : (
          <Placeholder
            icon={MessagesSquare}
            title="No chats yet"
            text="Your chats with this Phoenix are listed here."
          />
        )
      ) : (
        <div className="min-h-0 flex-1 overflow-y-auto overscroll-contain px-1.5 pb-2">
          {Object.entries(groupBy(chats ?? [], (chat) => periodOf(chat.updatedAt, now))).map(([period, group]) => (
            <div key={period}>
              <h2 className="px-1.5 pt-3 pb-1 font-medium text-muted text-xs">{period}</h2>
              <ul>
                {group.map((chat) => (
                  <ChatRow key={chat.id} chat={chat} current={chat.id === currentId} />
                ))}
              </ul>
            </div>
          ))}
          {loadMore && <WhenInSight run={loadMore} />}
        </div>
      )}
    </div>
  );
}
