import type { ChatEngine } from "@/chat/engine";
import { PerchError } from "@/lib/problem";

/** The id of the chat that `--continue` goes on with. */
export async function latestChat(engine: ChatEngine, phoenix: string): Promise<string> {
  const [latest] = await engine.listChats({ phoenix, limit: 1 });
  if (latest) return latest.id;
  throw new PerchError("not-found", `You have no chat on ${phoenix} yet. Check --endpoint, or leave out --continue.`);
}
