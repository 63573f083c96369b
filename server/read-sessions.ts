import type { z } from "zod";
import { listingOf } from "@/chat/listing";
import { textOf } from "@/chat/messages";
import { ConflictError, type leasedStepSchema, type Snapshot } from "@/chat/remote/protocol";
import type { ChatListing, ChatMessage, ChatRecord } from "@/chat/types";
import type { Queries } from "./database";
import { buildsOn, findSession, fold, found, type Scope, toSession } from "./session-row";

export interface SessionQuery {
  phoenix?: string;
  search?: string;
  unsettled?: boolean;
  before?: number;
  /** The `updatedAt` and id of the previous page's last session, joined by a colon. */
  cursor?: string;
  limit: number;
}

export async function readMessages(sql: Queries, key: number, from: number, limit?: number): Promise<ChatMessage[]> {
  const { rows } = await sql.query<{ message: string }>(
    "select message from perch_messages where session = $1 and position >= $2 order by position limit $3",
    [key, from, limit ?? null],
  );
  return rows.map(({ message }) => JSON.parse(message));
}

async function readFiles(sql: Queries, key: number, from: number): Promise<Snapshot["files"]> {
  const { rows } = await sql.query<{ file: string }>(
    "select file from perch_files where session = $1 and position >= $2 order by position, key",
    [key, from],
  );
  return { from, items: rows.map(({ file }) => JSON.parse(file)) };
}

type Edited = Record<"messages" | "files", number | null>;

async function editedSince(sql: Queries, key: number, version: number): Promise<Edited | undefined> {
  const { rows } = await sql.query<Edited>(
    "select min(messages_from) as messages, min(files_from) as files from perch_edits where session = $1 and version > $2",
    [key, version],
  );
  return rows[0];
}

/** The whole session, or with `since` its record and what has changed after that version. */
export async function readSnapshot(scope: Scope, id: string, since?: number): Promise<Snapshot> {
  if (since !== undefined) {
    const row = found(await findSession(scope.database, scope, id));
    if (row.version === since) return toSession(row);
  }
  return scope.database.transaction(async (sql) => {
    const row = found(await findSession(sql, scope, id, "for share"));
    const isKnown = since !== undefined && since <= row.version;
    const { messages, files } = (isKnown && (await editedSince(sql, row.key, since))) || { messages: 0, files: 0 };
    return {
      ...toSession(row),
      ...(messages !== null && { messages: { from: messages, items: await readMessages(sql, row.key, messages) } }),
      ...(files !== null && { files: await readFiles(sql, row.key, files) }),
    } as Snapshot;
  });
}

/** The messages from the latest summary on, as the engine that holds the lease has them. */
export async function readLeasedHistory(
  scope: Scope,
  id: string,
  { client, version, unsaved }: z.infer<typeof leasedStepSchema>,
): Promise<{ record: ChatRecord; messages: ChatMessage[] }> {
  const row = await findSession(scope.database, { ...scope, client }, id);
  if (row?.busy) throw new ConflictError("agent_session_busy");
  if (!row || !buildsOn(row, version, client)) throw new ConflictError("agent_session_messages_stale");
  const { rows } =
    unsaved?.from === 0
      ? { rows: [] }
      : await scope.database.query<{ message: string }>(
          `select message from perch_messages where session = $1 and position < $2 and position >=
             (select coalesce(max(position), 0) from perch_messages where session = $1 and position < $2 and is_summary)
           order by position`,
          [row.key, unsaved?.from ?? row.length],
        );
  const messages = [...rows.map(({ message }) => JSON.parse(message)), ...(unsaved?.items ?? [])];
  return { record: JSON.parse(row.record), messages };
}

/** Newest first. */
export async function listSessions(
  { database, owner }: Scope,
  { phoenix, search = "", unsettled = false, before = Number.MAX_SAFE_INTEGER, cursor, limit }: SessionQuery,
): Promise<{ data: ChatListing[]; nextCursor: string | null }> {
  const [time = before, id = ""] = cursor?.split(":") ?? [];
  const { rows } = await database.query<{ record: string; message: string | null }>(
    `select record, hit.message from perch_sessions s
     left join lateral (
       select message from perch_messages m
       where $5 <> '' and m.session = s.key and strpos(m.folded, $5) > 0 order by position limit 1
     ) hit on true
     where owner = $1 and ($2::text is null or phoenix = $2) and (updated_at, id) < ($3::double precision, $4::text)
       and (hit.message is not null or strpos(s.folded, $5) > 0) and (unsettled or not $6)
     order by updated_at desc, id desc limit $7`,
    [owner, phoenix ?? null, Number(time), id, fold(search), unsettled, limit + 1],
  );
  const page = rows.slice(0, limit).map((row) => ({ ...row, record: JSON.parse(row.record) as ChatRecord }));
  const last = rows.length > limit && page.at(-1)?.record;
  return {
    data: page.flatMap(
      ({ record, message }) => listingOf(record, search, message ? [textOf(JSON.parse(message))] : []) ?? [],
    ),
    nextCursor: last ? `${last.updatedAt}:${last.id}` : null,
  };
}
