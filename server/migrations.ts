import { PerchError } from "@/lib/problem";
import type { Database } from "./database";

/**
 * Append only. Documents are JSON in `text` columns, because `jsonb` refuses the NUL and the lone surrogates that a
 * message may hold. A `folded` column is what a search reads.
 */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    `create table perch_sessions (
      key integer generated always as identity primary key,
      owner text not null,
      id text not null,
      phoenix text not null default '',
      record text not null,
      folded text not null default '',
      updated_at double precision not null default 0,
      unsettled boolean not null default false,
      version integer not null default 0,
      length integer not null default 0,
      writer text,
      writer_since integer not null default 0,
      sequence integer not null default 0,
      lease_holder text,
      lease_until timestamptz,
      unique (owner, id)
    )`,
    "create index on perch_sessions (owner, updated_at, id)",
    `create table perch_messages (
      session integer not null references perch_sessions on delete cascade,
      position integer not null,
      message text not null,
      folded text not null,
      is_summary boolean not null,
      primary key (session, position)
    )`,
    `create table perch_files (
      key bigint generated always as identity primary key,
      session integer not null references perch_sessions on delete cascade,
      position integer not null,
      file text not null
    )`,
    "create index on perch_files (session, position)",
    `create table perch_edits (
      session integer not null references perch_sessions on delete cascade,
      version integer not null,
      messages_from integer,
      files_from integer,
      primary key (session, version)
    )`,
    `create table perch_changes (
      owner text not null,
      id text not null,
      phoenix text not null,
      chat_id text not null,
      change text not null,
      body text not null,
      writer text not null,
      is_open boolean not null,
      writing_until timestamptz,
      primary key (owner, id)
    )`,
    "create index on perch_changes (owner, chat_id)",
    "create table perch_secrets (name text primary key, value text not null)",
  ],
];

/** Any number, as long as every replica uses the same. */
const MIGRATION_LOCK = 0x70657263;

/** Replicas that start together take turns, and the later ones find nothing to do. */
export function migrate(database: Database): Promise<void> {
  return database.transaction(async (sql) => {
    await sql.query(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    await sql.query("create table if not exists perch_migrations (number integer primary key)");
    const { length: done } = (await sql.query("select number from perch_migrations")).rows;
    if (done > MIGRATIONS.length) throw new PerchError("invalid", "a later Perch has migrated it. Update this one");
    for (const [number, statements] of [...MIGRATIONS.entries()].slice(done)) {
      for (const statement of statements) await sql.query(statement);
      await sql.query("insert into perch_migrations values ($1)", [number]);
    }
  });
}
