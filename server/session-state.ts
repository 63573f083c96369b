import { ChatState } from "@/chat/chat-state";
import { RENEWALS_PER_LEASE } from "@/chat/limits";
import { type ConflictCode, ConflictError, type Snapshot } from "@/chat/remote/protocol";
import { toStoredChat, toWireCommit } from "@/chat/remote/wire";
import type { ChatCommit, StoredChat } from "@/chat/store";
import { toProblem } from "@/lib/problem";
import { readSnapshot } from "./read-sessions";
import { findSession, found, type Scope, toSession } from "./session-row";
import { commitSession, deleteSession, renewLease } from "./write-sessions";

export async function readSession(scope: Scope, id: string): Promise<Snapshot> {
  return toSession(found(await findSession(scope.database, scope, id)));
}

export async function createSession(scope: Scope, { record, messages, files }: StoredChat): Promise<Snapshot> {
  const whole: ChatCommit = { record, messages: { from: 0, items: messages }, files: { from: 0, items: files } };
  await commitSession(scope, record.id, toWireCommit(whole, 0));
  return readSession(scope, record.id);
}

/** The session as the engine's own functions take it, for routes that do an engine's work for a plain client. */
export async function openSession(
  scope: Scope,
  id: string,
  version: number | undefined,
  ifStale: ConflictCode = "agent_session_messages_stale",
): Promise<ChatState> {
  const snapshot = await readSnapshot(scope, id);
  if (snapshot.busy) throw new ConflictError("agent_session_busy");
  if (version !== undefined && version !== snapshot.version) throw new ConflictError(ifStale);
  let sequence = 0;
  const commit = async (change: ChatCommit): Promise<number> =>
    (await commitSession(scope, id, toWireCommit(change, ++sequence))).version;
  const store = {
    commit,
    load: async () => toStoredChat(await readSnapshot(scope, id)),
    delete: (_id: string, base?: number) => deleteSession(scope, id, base),
  };
  const state = new ChatState(toStoredChat(snapshot), { store, isStored: true });
  // Its last client went away in mid-turn.
  if (state.record.activity !== "idle") state.update({ activity: "idle", questions: [] });
  return state;
}

/** Holds the lease that the last save took until `work` ends, then stores the outcome and gives it back. */
export async function finishTurn(scope: Scope, state: ChatState, work: () => Promise<void>): Promise<void> {
  const renew = (): Promise<void> => renewLease(scope, state.record.id).catch(() => {});
  const heartbeat = setInterval(renew, (scope.leaseSeconds * 1000) / RENEWALS_PER_LEASE);
  try {
    await work();
  } catch (error) {
    state.update({ problem: toProblem(error) });
    throw error;
  } finally {
    clearInterval(heartbeat);
    state.update({ activity: "idle" });
    await state.save();
  }
}
