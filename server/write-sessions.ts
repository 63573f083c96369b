import { isEqual, isNull, omit, omitBy } from "es-toolkit";
import { listingOf } from "@/chat/listing";
import { compactionFocusOf, textOf } from "@/chat/messages";
import { type Committed, ConflictError, recordSchema, type WireCommit } from "@/chat/remote/protocol";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { PerchError } from "@/lib/problem";
import type { Queries } from "./database";
import { parseInput } from "./input";
import { readMessages } from "./read-sessions";
import { buildsOn, findSession, fold, found, type Scope, type SessionRow } from "./session-row";

/** Makes the commit's messages out of the stored ones, while the session is locked. */
export type MessageEdit = (sql: Queries, row: SessionRow, isStale: boolean) => Promise<WireCommit["messages"]>;

async function checkNotCompact(sql: Queries, { key, length }: SessionRow): Promise<void> {
  const [last] = await readMessages(sql, key, Math.max(0, length - 1));
  if (last?.metadata?.summary) throw new ConflictError("agent_session_already_compact");
}

/** Refuses a commit that another client has got in the way of. */
async function checkCommit(sql: Queries, row: SessionRow, commit: WireCommit, isStale: boolean): Promise<void> {
  const { lease, model, set, messages } = commit;
  const last = messages?.items.at(-1) as ChatMessage | undefined;
  const asksToCompact = last !== undefined && compactionFocusOf(last) !== undefined;
  if (asksToCompact && (isStale || messages?.from === row.length)) await checkNotCompact(sql, row);
  if (isStale) {
    const compacts = asksToCompact || last?.metadata?.summary;
    throw new ConflictError(compacts ? "agent_session_compaction_conflict" : "agent_session_messages_stale");
  }
  if (messages && messages.from > row.length)
    throw new PerchError("invalid", `The chat has ${row.length} messages, so none can go at ${messages.from}.`);
  const stored: ChatRecord = JSON.parse(row.record);
  const startsTurn = lease && stored.activity === "idle";
  if (startsTurn && !("model" in set) && !isEqual(model, stored.model))
    throw new ConflictError("agent_session_model_stale");
}

async function writeHistory(sql: Queries, row: SessionRow, { messages, files }: WireCommit): Promise<void> {
  const { key, version } = row;
  const items = (messages?.items ?? []) as ChatMessage[];
  await sql.query(
    `with edit as (insert into perch_edits values ($1, $2, $3, $4)),
       old_files as (delete from perch_files where session = $1 and position >= $4)
     delete from perch_messages where session = $1 and position >= $3`,
    [key, version + 1, messages?.from ?? null, files?.from ?? null],
  );
  if (items.length > 0) {
    await sql.query(
      `insert into perch_messages select $1, $2 + n - 1, message, folded, is_summary
       from unnest($3::text[], $4::text[], $5::boolean[]) with ordinality as item (message, folded, is_summary, n)`,
      [
        key,
        messages?.from,
        items.map((message) => JSON.stringify(message)),
        items.map((message) => fold(textOf(message))),
        items.map((message) => Boolean(message.metadata?.summary)),
      ],
    );
  }
  for (const file of files?.items ?? []) {
    const values = [key, file.position, JSON.stringify(file)];
    await sql.query("insert into perch_files (session, position, file) values ($1, $2, $3)", values);
  }
}

async function lockSession(sql: Queries, scope: Scope, id: string, { version, set }: WireCommit): Promise<SessionRow> {
  if (version === undefined) {
    const values = [scope.owner, id, JSON.stringify(set)];
    await sql.query(
      "insert into perch_sessions (owner, id, record) values ($1, $2, $3) on conflict do nothing",
      values,
    );
  }
  const row = await findSession(sql, scope, id, "for update");
  if (!row) throw new ConflictError("agent_session_messages_stale");
  return row;
}

/**
 * The one way in which a session is written. Options such as the title merge at any time. Messages, files and the turn
 * need the latest version, and no lease in other hands.
 */
export function commitSession(scope: Scope, id: string, given: WireCommit, edit?: MessageEdit): Promise<Committed> {
  const { client, leaseSeconds } = scope;
  const base = given.version ?? 0;
  return scope.database.transaction(async (sql) => {
    const row = await lockSession(sql, scope, id, given);
    const writesHistory = Boolean(given.messages ?? given.files ?? edit);
    const isWriter = row.writer === client;
    const leaseMs = leaseSeconds * 1000;
    if (isWriter && given.sequence <= row.sequence) return { version: writesHistory ? row.version : base, leaseMs };

    const commit = { ...given };
    const isExclusive = writesHistory || commit.lease || "activity" in commit.set;
    if (isExclusive) {
      if (row.busy) throw new ConflictError("agent_session_busy");
      const isStale = !buildsOn(row, base, client);
      if (edit) commit.messages = await edit(sql, row, isStale);
      await checkCommit(sql, row, commit, isStale && !edit);
    }
    const stored: ChatRecord = JSON.parse(row.record);
    const set = row.busy ? omit(commit.set, ["questions", "queue", "problem"]) : commit.set;
    const merged = omitBy({ ...stored, ...set, id, phoenix: stored.phoenix }, isNull);
    const record = parseInput(recordSchema, merged) as unknown as ChatRecord;
    if (writesHistory) await writeHistory(sql, row, commit);

    const { messages } = commit;
    const version = row.version + Number(writesHistory);
    const takesOver = writesHistory && !isWriter;
    await sql.query(
      `update perch_sessions set record = $2, phoenix = $3, folded = $4, updated_at = $5, unsettled = $6, version = $7,
         length = $8, writer = $9, writer_since = $10, sequence = $11,
         lease_holder = case when $12 then $13 else lease_holder end,
         lease_until = case when $12 then now() + make_interval(secs => $14) else lease_until end
       where key = $1`,
      [
        row.key,
        JSON.stringify(record),
        record.phoenix,
        fold(listingOf(record)?.title ?? ""),
        record.updatedAt,
        record.activity !== "idle" || record.unseen,
        version,
        messages ? messages.from + messages.items.length : row.length,
        takesOver ? client : row.writer,
        takesOver ? row.version : row.writer_since,
        takesOver || isWriter ? commit.sequence : row.sequence,
        isExclusive,
        commit.lease ? client : null,
        leaseSeconds,
      ],
    );
    return { version: writesHistory ? version : base, leaseMs };
  });
}

/** Never takes a lease, so a renewal that arrives after its turn has ended holds nobody up. */
export async function renewLease(scope: Scope, id: string): Promise<void> {
  const { database, owner, client, leaseSeconds } = scope;
  const { rows } = await database.query(
    `update perch_sessions set lease_until = now() + make_interval(secs => $4)
     where owner = $1 and id = $2 and lease_holder = $3 returning key`,
    [owner, id, client, leaseSeconds],
  );
  if (rows.length === 0 && found(await findSession(database, scope, id)).busy)
    throw new ConflictError("agent_session_busy");
}

export function deleteSession(scope: Scope, id: string, version?: number): Promise<void> {
  return scope.database.transaction(async (sql) => {
    const row = found(await findSession(sql, scope, id, "for update"));
    if (row.busy) throw new ConflictError("agent_session_busy");
    if (version !== undefined && !buildsOn(row, version, scope.client))
      throw new ConflictError("agent_session_messages_stale");
    await sql.query("delete from perch_sessions where key = $1", [row.key]);
  });
}
