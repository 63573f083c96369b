import { expect, test, vi } from "vitest";
import { PerchError } from "@/lib/problem";
import { type Fetch, type FetchService, remoteFetch, serveFetch } from "@/lib/remote-fetch";
import { type Channel, connectRpc } from "@/lib/rpc";

/** Joins two ends by JSON, as an extension Port does. */
function across(fetch: Fetch) {
  const receivers: ((message: unknown) => void)[] = [];
  const end = (own: number): Channel => ({
    listen: (receive) => receivers.splice(own, 0, receive),
    post: (message) => queueMicrotask(() => receivers[1 - own]!(JSON.parse(JSON.stringify(message)))),
  });
  connectRpc(end(0), serveFetch(fetch));
  const connection = connectRpc<FetchService>(end(1), {});
  return { connection, fetch: remoteFetch(connection.remote) };
}

test("carries status, headers and text whose characters are split between chunks", async () => {
  const { fetch } = across(async (_url, init) => {
    const bytes = [...new TextEncoder().encode(`${init!.body} — 東京`)].map((byte) => Uint8Array.of(byte));
    return new Response((ReadableStream as any).from(bytes), { status: 418, headers: { "x-a": "b" } });
  });
  const response = await fetch("http://host/", { method: "POST", body: "Zürich" });
  expect([response.status, response.headers.get("x-a"), await response.text()]).toEqual([418, "b", "Zürich — 東京"]);
});

test("an error keeps its kind", async () => {
  const { fetch } = across(() => Promise.reject(new PerchError("phoenix-needs-tab", "Open a tab.")));
  await expect(fetch("http://host/")).rejects.toMatchObject({ kind: "phoenix-needs-tab", message: "Open a tab." });
});

test("an abort reaches the other end, and a lost connection fails the body instead of ending it", async () => {
  const cancel = vi.fn();
  const { fetch, connection } = across(async () => new Response(new ReadableStream({ cancel })));
  const stop = new AbortController();
  const stopped = (await fetch("http://host/", { signal: stop.signal })).text();
  const lost = (await fetch("http://host/")).text();

  stop.abort();
  await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledOnce());
  connection.close(new PerchError("disconnected", "Gone."));
  await expect(lost).rejects.toMatchObject({ kind: "disconnected" });
});
