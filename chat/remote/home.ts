import type { ChatHome } from "@/chat/copy-chats";
import { RemoteChangeStore } from "./change-store";
import { RemoteChatStore } from "./chat-store";
import type { ServerInfo } from "./protocol";
import { type ServerAddress, TeamServer } from "./team-server";

export function serverHome(address: ServerAddress): ChatHome & { info(): Promise<ServerInfo> } {
  const server = new TeamServer(address);
  const chats = new RemoteChatStore(server);
  const changes = new RemoteChangeStore(server);
  return {
    chats,
    changes,
    info: () => server.info(),
    allChatIds: async () => (await chats.list({})).map(({ id }) => id),
    allChanges: () => changes.list({}),
  };
}
