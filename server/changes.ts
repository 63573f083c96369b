import type { z } from "zod";
import { ConflictError, type storedChangeSchema } from "@/chat/remote/protocol";
import { PerchError } from "@/lib/problem";
import type { Scope } from "./session-row";

type WireChange = z.infer<typeof storedChangeSchema>;

/** Another client is writing it to Phoenix, or is in the turn that has yet to hear how it was decided. */
const HELD_ELSEWHERE = `(c.writer <> $2 and (coalesce(c.writing_until > now(), false) or c.is_open and exists (
  select from perch_sessions s
  where s.owner = c.owner and s.id = c.chat_id and s.lease_holder <> $2 and s.lease_until > now())))`;

interface ChangeRow {
  change: string;
  held: boolean;
}

const toChange = ({ change, held }: ChangeRow): WireChange["change"] => ({
  ...JSON.parse(change),
  heldElsewhere: held || undefined,
});

export async function readChange({ database, owner, client }: Scope, id: string): Promise<WireChange> {
  const { rows } = await database.query<ChangeRow & { body: string }>(
    `select change, body, ${HELD_ELSEWHERE} as held from perch_changes c where owner = $1 and id = $3`,
    [owner, client, id],
  );
  if (!rows[0]) throw new PerchError("not-found", "That change is not on record.");
  return { change: toChange(rows[0]), body: JSON.parse(rows[0].body) };
}

export async function listChanges(
  { database, owner, client }: Scope,
  { phoenix, chatId }: { phoenix?: string; chatId?: string },
): Promise<WireChange["change"][]> {
  const { rows } = await database.query<ChangeRow>(
    `select change, ${HELD_ELSEWHERE} as held from perch_changes c
     where owner = $1 and ($3::text is null or phoenix = $3) and ($4::text is null or chat_id = $4)`,
    [owner, client, phoenix ?? null, chatId ?? null],
  );
  return rows.map(toChange);
}

export async function saveChange(scope: Scope, id: string, { change, body }: WireChange): Promise<void> {
  const { database, owner, client, leaseSeconds } = scope;
  const isWriting = change.state === "applying" || change.state === "undoing";
  const { rows } = await database.query(
    `insert into perch_changes as c (owner, writer, id, phoenix, chat_id, change, body, is_open, writing_until)
     values ($1, $2, $3, $4, $5, $6, coalesce($7, '{}'), $8, now() + make_interval(secs => $9))
     on conflict (owner, id) do update set writer = $2, change = $6, body = coalesce($7, c.body), is_open = $8,
       writing_until = excluded.writing_until
     where not ${HELD_ELSEWHERE} returning id`,
    [
      owner,
      client,
      id,
      change.phoenix,
      change.chatId,
      JSON.stringify({ ...change, id }),
      body ? JSON.stringify(body) : null,
      isWriting || change.state === "staged",
      isWriting ? leaseSeconds : null,
    ],
  );
  if (rows.length === 0) throw new ConflictError("agent_session_busy");
}

export async function deleteChange({ database, owner }: Scope, id: string): Promise<void> {
  await database.query("delete from perch_changes where owner = $1 and id = $2", [owner, id]);
}
