import type { Snapshot } from "@/chat/remote/protocol";
import { PerchError } from "@/lib/problem";
import { oneLine } from "@/lib/text";
import type { Database, Queries } from "./database";

/** Who is asking, and where their chats are. Every query starts from `owner`. */
export interface Scope {
  database: Database;
  owner: string;
  client: string;
  leaseSeconds: number;
}

export interface SessionRow {
  key: number;
  record: string;
  version: number;
  /** The number of messages. */
  length: number;
  /** The client that made all versions after `writer_since`, and the number of its last commit. */
  writer: string | null;
  writer_since: number;
  sequence: number;
  lease_holder: string | null;
  busy: boolean;
}

export async function findSession(
  sql: Queries,
  { owner, client }: Scope,
  id: string,
  lock: "" | "for share" | "for update" = "",
): Promise<SessionRow | undefined> {
  const { rows } = await sql.query<SessionRow>(
    `select key, record, version, length, writer, writer_since, sequence, lease_holder,
       coalesce(lease_holder <> $3 and lease_until > now(), false) as busy
     from perch_sessions where owner = $1 and id = $2 ${lock}`,
    [owner, id, client],
  );
  return rows[0];
}

export function found(row: SessionRow | undefined): SessionRow {
  if (row) return row;
  throw new PerchError("not-found", "That chat no longer exists.");
}

export function toSession({ record, version, busy }: SessionRow): Snapshot {
  return { record: JSON.parse(record), version, busy };
}

/** Also true of an older version if only this client has written since: the answers to its commits were lost. */
export function buildsOn(row: SessionRow, version: number, client: string): boolean {
  return version === row.version || (row.writer === client && version >= row.writer_since && version < row.version);
}

/** Text as a search compares it, and as a `text` column can hold it. */
export function fold(text: string): string {
  return oneLine(text).toLowerCase().toWellFormed().replaceAll("\0", "\uFFFD");
}
