import { expect, onTestFinished, test, vi } from "vitest";
import { cookieFetch } from "@/phoenix/cookie-auth";
import { serveOnLoopback } from "@/scripts/lib/loopback";
import { Gate } from "@/tests/support/scripted-model";

test.each([
  ["works", 200],
  ["fails", 401],
])("three requests that meet an expired token together share one refresh, which %s", async (outcome, status) => {
  let isExpired = true;
  let refusals = 0;
  const allRefused = new Gate();
  const server = await serveOnLoopback((_request, response) => {
    response.writeHead(isExpired ? 401 : 200).end();
    // Each is sent twice before it asks for a refresh.
    if (++refusals === 6) allRefused.release();
  });
  onTestFinished(server.close);
  const refresh = vi.fn(async () => {
    await allRefused.pass();
    if (outcome === "fails") throw new Error("Log in again.");
    isExpired = false;
  });
  const send = cookieFetch(server.url, refresh);

  const responses = await Promise.all([1, 2, 3].map(() => send(`${server.url}/graphql`)));
  expect(responses.map((response) => response.status)).toEqual([status, status, status]);
  expect(refresh).toHaveBeenCalledOnce();
});
