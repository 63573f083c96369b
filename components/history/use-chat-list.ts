import { useEffect, useState } from "react";
import type { ChatListing } from "@/chat/types";
import { reportError } from "@/components/ui/toast";
import { engine, watchTopic } from "@/extension/hub/view-link";

const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 150;

interface ChatList {
  /** Missing until first read. */
  chats?: ChatListing[];
  /** There while older chats may follow. */
  loadMore?: () => void;
}

/** The newest chats of a Phoenix, kept current. All that is shown is read again, since any of it can change. */
export function useChatList(phoenix: string, search: string): ChatList {
  const [wanted, setWanted] = useState({ search, limit: PAGE_SIZE });
  const [chats, setChats] = useState<ChatListing[]>();
  const limit = wanted.search === search ? wanted.limit : PAGE_SIZE;

  useEffect(() => {
    let latestRead = 0;
    const read = (): void => {
      const thisRead = ++latestRead;
      engine
        .listChats({ phoenix, search: search || undefined, limit })
        .then((found) => thisRead === latestRead && setChats(found), reportError);
    };
    const firstRead = setTimeout(read, search ? TYPING_PAUSE_MS : 0);
    const unwatch = watchTopic("chats", read);
    return () => {
      latestRead++;
      clearTimeout(firstRead);
      unwatch();
    };
  }, [phoenix, search, limit]);

  return {
    chats,
    loadMore: chats?.length === limit ? () => setWanted({ search, limit: limit + PAGE_SIZE }) : undefined,
  };
}
