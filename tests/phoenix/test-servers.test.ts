import { expect } from "vitest";
import { z } from "zod";
import { clientFor, failedRefund, loadTrace, phoenixUrl } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";
import { securedPhoenix } from "@/tests/support/secured-phoenix";
import { test } from "@/tests/support/vitest";

const roleOf = async (client) => (await client.graphql(z.any(), "{ viewer { role { name } } }")).viewer?.role.name;

test("the Phoenix with login knows each role, and refuses strangers and other origins", async () => {
  const secured = await securedPhoenix();
  for (const role of ["admin", "member", "viewer"]) {
    expect(await roleOf(clientFor(secured.url, await secured.createApiKey(role)))).toBe(role.toUpperCase());
  }
  await expect(roleOf(clientFor(secured.url))).rejects.toMatchObject({ kind: "phoenix-signed-out" });
  const foreign = await fetch(`${secured.url}/graphql`, { method: "POST", headers: { origin: "http://other.test" } });
  expect(await foreign.text()).toBe("untrusted origin");
  expect((await loadTrace(failedRefund, secured.seeder)).project.id).toBeTruthy();
});

test("Phoenix reaches a test's scripted model with its own key", async ({ model }) => {
  model.queue("Pong");
  const { seeder } = await securedPhoenix();
  const body = { model: `openai:${model.nameInPhoenix}`, messages: [{ role: "user", content: "Ping" }] };
  const reply = await seeder.client.rest(z.any(), "/v1/chat/completions", { method: "POST", body });
  expect(reply.choices[0].message.content).toBe("Pong");
});

test("the proxy strips its root path and breaks requests on demand", async ({ onTestFinished }) => {
  const proxy = await startProxy(phoenixUrl, ["/a", "/b"]);
  onTestFinished(proxy.close);
  const client = clientFor(`${proxy.url}/b`);
  expect(await (await client.send("/projects")).text()).toContain('basename: "/b"');
  expect(proxy.requests).toMatchObject([{ root: "/b", path: "/projects" }]);
  for (const [fault, message] of Object.entries({ down: /did not answer/, cut: /did not answer/, html: /not JSON/ })) {
    proxy.intercept = () => fault;
    await expect(roleOf(client)).rejects.toThrow(message);
  }
});
