import type { Change, ChangeState, ChangeStore } from "@/changes/change";
import type { ChatStore, StoredChat } from "./store";
import { toTitle } from "./title";

/** Where a user's chats and changes are kept, for every Phoenix. */
export interface ChatHome {
  chats: ChatStore;
  changes: ChangeStore;
  allChatIds(): Promise<string[]>;
  allChanges(): Promise<Change[]>;
}

/** A change only ever moves to the right. */
const PROGRESS: ChangeState[] = [
  "staged",
  "rejected",
  "applying",
  "failed",
  "interrupted",
  "dismissed",
  "applied",
  "undoing",
  "undone",
];

const startsWith = (whole: StoredChat, part: StoredChat): boolean =>
  part.messages.every(({ id }, position) => whole.messages[position]?.id === id);

/** Of two copies the longer one stays, and if neither is the start of the other, both do. */
export async function copyChat(chat: StoredChat, to: ChatStore): Promise<void> {
  const { record, messages, files } = chat;
  const there = await to.load(record.id);
  const originalId = record.id.replace(/-.*/, "");
  const original = !there && originalId !== record.id && (await to.load(originalId));
  // A copy that comes back to the home that it was made from.
  if (original && startsWith(original, chat)) return;
  if (there && startsWith(there, chat)) {
    if (there.messages.length > messages.length || there.record.updatedAt > record.updatedAt) return;
  } else if (there && !startsWith(chat, there)) {
    // It went on in both places. The id is the same at the next switch, which then finds this copy.
    const id = `${record.id}-${messages.at(-1)?.id}`.replace(/[^\w-]/g, "").slice(-100);
    return copyChat({ ...chat, record: { ...record, id, title: toTitle(`Copy of ${record.title}`) } }, to);
  }
  // A turn that runs elsewhere stays there.
  if (there?.record.problem?.kind === "conflict") return;
  const problem = record.problem?.kind === "conflict" ? undefined : record.problem;
  await to.commit({
    record: { ...record, activity: "idle", questions: [], problem },
    messages: { from: 0, items: messages },
    files: { from: 0, items: files },
    base: there,
  });
}

/** Gives `to` all that `from` has, and takes nothing from either. It can be repeated. */
export async function copyChats(from: ChatHome, to: ChatHome): Promise<void> {
  for (const id of await from.allChatIds()) {
    const chat = await from.chats.load(id);
    if (chat) await copyChat(chat, to.chats);
  }
  const known = new Map((await to.allChanges()).map((change) => [change.id, change]));
  for (const { id, state } of await from.allChanges()) {
    const there = known.get(id);
    if (there && (there.heldElsewhere || PROGRESS.indexOf(there.state) >= PROGRESS.indexOf(state))) continue;
    const stored = await from.changes.load(id);
    if (stored) await to.changes.save({ ...stored.change, heldElsewhere: undefined }, stored.body);
  }
}
