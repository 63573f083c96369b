import "fake-indexeddb/auto";
import { describe, expect, vi } from "vitest";
import { type ChatHome, copyChats } from "@/chat/copy-chats";
import { textOf } from "@/chat/messages";
import { serverBackend } from "@/chat/remote/backend";
import { serverHome } from "@/chat/remote/home";
import { CONFLICTS } from "@/chat/remote/protocol";
import { TeamServer } from "@/chat/remote/team-server";
import { changeStore } from "@/extension/change-store";
import { chatStore } from "@/extension/chat-store";
import { database } from "@/extension/database";
import { sendJson, serveOnLoopback } from "@/scripts/lib/loopback";
import { TestChat, test } from "@/tests/phoenix/engine/test-chat";
import { hasPostgres, runSql, startPostgres } from "@/tests/support/postgres";
import { startProxy } from "@/tests/support/proxy";
import { callBash, Gate } from "@/tests/support/scripted-model";
import { TOKEN } from "@/tests/support/team-server";
import { atEnd, serve } from "./fixtures";

const SOON = { timeout: 30_000 };

test("a server of another version is refused in one line", async () => {
  const server = await serveOnLoopback((_request, response) =>
    sendJson(response, 200, { name: "perch", version: "9.0.0", apiVersion: 9 }),
  );
  atEnd(server.close);
  await expect(new TeamServer(server).info()).rejects.toThrow(/runs Perch 9\.0\.0.*Update Perch here/);
});

describe.runIf(hasPostgres)("engines on one server", async () => {
  if (!hasPostgres) return;
  const postgres = await startPostgres();
  atEnd(postgres.stop);
  const databaseUrl = await postgres.createDatabase();
  const { url, model } = await serve({ DATABASE_URL: databaseUrl });
  const hostAt = (address: string) => {
    const { chats, changes } = serverHome({ url: address, token: TOKEN });
    return {
      store: chats,
      changeStore: changes,
      backend: serverBackend(new TeamServer({ url: address, token: TOKEN })),
    };
  };

  test("a heartbeat keeps the lease, and without it another engine takes over", async ({ startEngine }) => {
    const proxy = await startProxy(url);
    atEnd(proxy.close);
    const first = await TestChat.open(startEngine({}, hostAt(proxy.url)));
    const endLease = () => runSql(databaseUrl, "update perch_sessions set lease_until = now()");
    const renewal = new Gate();
    proxy.intercept = async ({ path }) => void (path.endsWith("/lease") && (await renewal.pass()));
    const hold = new Gate();
    model.queue({ text: "Too late.", hold }, "Taken over.");
    await first.send("Hi");
    await Promise.all([hold.reached, renewal.reached]);
    await endLease();
    renewal.release();
    const held = "select from perch_sessions where lease_until > now() + interval '30 s'";
    await expect.poll(() => runSql(databaseUrl, held), SOON).toHaveLength(1);
    const second = await TestChat.open(startEngine({}, hostAt(url)), first.id);
    expect(second.record.problem?.message).toBe(CONFLICTS.agent_session_busy);

    proxy.intercept = () => "down";
    await endLease();
    await vi.waitUntil(() => second.record.problem?.kind === "interrupted", SOON);
    expect(await second.retry()).toEqual({ answer: "Taken over.", problem: undefined });

    proxy.intercept = undefined;
    hold.release();
    expect((await first.settle()).problem?.kind).toBe("conflict");
    expect(first.texts).toEqual(["Hi", "Taken over."]);
  });

  test("a chat that went on in both homes is kept twice, however often it is copied", async ({ startEngine }) => {
    const browser: ChatHome = {
      chats: chatStore,
      changes: changeStore,
      allChatIds: () => database.chats.toCollection().primaryKeys(),
      allChanges: () => database.changes.toArray(),
    };
    const server = serverHome({ url, token: `${TOKEN}:mover` });
    const backend = serverBackend(new TeamServer({ url, token: `${TOKEN}:mover` }));
    const here = await TestChat.open(startEngine({}, { backend }));
    model.queue(callBash("printf '\\0\\1' > bytes"), "Both", "Only here", "Only there");
    await here.say("One");
    await copyChats(browser, server);
    expect((await server.chats.load(here.id))?.files).toEqual((await chatStore.load(here.id))?.files);

    await here.say("Two");
    await (await TestChat.open(startEngine({}, { backend, store: server.chats }), here.id)).say("Three");
    for (const _round of [1, 2]) {
      await copyChats(browser, server);
      await copyChats(server, browser);
    }
    for (const { chats, allChatIds } of [browser, server]) {
      const all = await Promise.all((await allChatIds()).map((id) => chats.load(id)));
      expect(all.map((chat) => textOf(chat!.messages.at(-1)!)).sort()).toEqual(["Only here", "Only there"]);
    }
  });
});
