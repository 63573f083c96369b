import "fake-indexeddb/auto";
import { range } from "es-toolkit";
import { expect, vi } from "vitest";
import { database } from "@/extension/database";
import { TestChat, test } from "@/tests/phoenix/engine/test-chat";
import { phoenixUrl } from "@/tests/support/phoenix";
import { findExpiredCard, loadOrders, orderIn, rowsOf } from "@/tests/support/scans";
import { callBash, callTool, Gate, type ModelRequest } from "@/tests/support/scripted-model";

// About 2,000 tokens each, so that all of them are over the budget and twenty are not.
const orders = await loadOrders(60, "I have waited for weeks. ".repeat(240));
const run = (chat: TestChat, script: string) => chat.engine.runScript(chat.id, script);
const latestScan = async ({ engine }: TestChat) => (await engine.scans.listScans({ phoenix: phoenixUrl }))[0]!;
const untilRead = (chat: TestChat, count: number) =>
  vi.waitUntil(async () => (await latestScan(chat))?.tally.read === count, { timeout: 60_000 });

/** Answers the first three orders, and holds the rest. */
const holdingAt = (gate: Gate) => (request: ModelRequest) => ({
  text: findExpiredCard(request),
  hold: orderIn(request) < 3 ? undefined : gate,
});

test("puts the cost to the user, whatever the script says, and offers a sample", async ({ chat, model }) => {
  model.always(findExpiredCard);
  const script = `${orders.pipe()} scan --yes --model gpt-4o-mini "Did it fail?"`;
  const refused = run(chat, script);
  expect((await chat.question()).items).toEqual([
    {
      question: expect.stringMatching(
        /^Scan 60 traces with gpt-4o-mini\? That takes about 1\d0,000 input tokens and \$0\.0\d\./,
      ),
      detail: "Did it fail?",
      choices: ["Scan all 60", "Random sample of 30", "Cancel"],
    },
  ]);
  await chat.answer("Cancel");
  expect(await refused).toMatchObject({ stderr: expect.stringContaining("did not accept"), exitCode: 1 });
  expect(model.requests).toEqual([]);

  const sampled = run(chat, script);
  await chat.answer("Random sample of 30");
  expect((await sampled).stderr).toContain("read 30 of 30 (a random sample of 60)");
  expect((await run(chat, `${script} --sample 10`)).stderr).toContain("10 had been answered before");
  expect(model.requests).toHaveLength(30);
});

test("counts small scans together against the budget", async ({ chat, model }) => {
  model.always(findExpiredCard);
  const looping = run(chat, `for n in 1 2 3; do ${orders.pipe(0, 20)} scan "Question $n" > /dev/null; done`);
  await chat.answer("Cancel");
  await looping;
  expect(model.requests).toHaveLength(40);
});

test("pauses a scan that takes far more than its estimate", async ({ chat, model }) => {
  model.always((request) => ({ text: findExpiredCard(request), usage: { input: 500_000, output: 10 } }));
  const { stderr, exitCode } = await run(chat, `${orders.pipe(0, 20)} scan Q`);
  expect([stderr, exitCode]).toEqual([expect.stringMatching(/paused.*against an estimate/), 1]);
  expect(model.requests.length).toBeLessThan(10);
  const { id } = await latestScan(chat);
  await chat.engine.scans.resumeScan(id);
  expect(await chat.engine.scans.whenSettled(id)).toMatchObject({ status: "done", tally: { read: 20 } });
});

test("lets no sub-agent scan", async ({ chat, model }) => {
  model.queue(
    callTool("delegate", { tasks: [{ title: "Look", task: "Look" }] }),
    callBash(`${orders.pipe(0, 1)} scan Q`),
    "No.",
    "No.",
  );
  await chat.say("Look into it");
  expect(model.requests[2]?.lastText).toContain("a sub-agent cannot scan");
  expect(await latestScan(chat)).toBeUndefined();
});

test("pauses on a wrong key after one request, rides out rate limits, and pauses in an outage", async ({
  chat,
  model,
}) => {
  const { scans } = chat.engine;
  model.always({ error: { status: 401 } });
  expect((await run(chat, `${orders.pipe(0, 30)} scan Q`)).stderr).toMatch(
    /paused: read 0 of 30.*did not accept the API key/,
  );
  expect(model.requests).toHaveLength(1);

  const { id } = await latestScan(chat);
  const resume = () => scans.resumeScan(id).then(() => scans.whenSettled(id));
  model.always({ error: { status: 400 } });
  expect((await resume()).problem?.message).toContain("8 in a row could not be read");

  // The backend tries thrice before the scan hears of a rate limit.
  model.queue(...range(3).map(() => ({ error: { status: 429 } })));
  model.always(findExpiredCard);
  expect(await resume()).toMatchObject({ status: "done", tally: { read: 30, unread: 0 } });
});

test("keeps what a cancelled scan had read, and says that it is partial", async ({ chat, model }) => {
  model.always(holdingAt(new Gate()));
  const scanning = run(chat, `${orders.pipe(0, 20)} scan Q`);
  await untilRead(chat, 3);
  await chat.engine.scans.cancelScan((await latestScan(chat)).id);
  const { stdout, stderr, exitCode } = await scanning;
  expect([rowsOf(stdout).length, stderr, exitCode]).toEqual([3, expect.stringContaining("cancelled: read 3 of 20"), 1]);
  await vi.waitUntil(() => model.requests.every((request) => orderIn(request) < 3 || request.aborted));
});

test("cancels a scan with its script, and lets the model wait for one that was resumed", async ({ chat, model }) => {
  const gate = new Gate();
  const { scans } = chat.engine;
  model.always(holdingAt(gate));
  void run(chat, `${orders.pipe(0, 4)} scan Q`);
  await untilRead(chat, 3);
  await model.request(3);
  await chat.engine.stopScript(chat.id);
  const { id, status } = await scans.whenSettled((await latestScan(chat)).id);
  expect(status).toBe("cancelled");

  await scans.resumeScan(id);
  await model.request(4);
  const waitAgain = () => {
    gate.release();
    return callTool("wait", { scan: id });
  };
  model.queue(callTool("wait", { scan: id, seconds: 0.01 }), waitAgain, "Done.");
  await chat.say("Wait for it");
  expect(model.requests.slice(6).map(({ lastText }) => lastText)).toEqual([
    expect.stringContaining("running: read 3 of 4"),
    expect.stringContaining("done: read 4 of 4: 2 yes, 2 no"),
  ]);
});

test("goes on after a restart, and pays once even if the script is run again meanwhile", async ({
  chat,
  startEngine,
  model,
}) => {
  const script = `${orders.pipe(0, 12)} scan Q`;
  model.always(holdingAt(new Gate()));
  void run(chat, script);
  await untilRead(chat, 3);
  await model.request(11);
  await chat.engine.close();

  const gate = new Gate();
  model.always(holdingAt(gate));
  const engine = startEngine();
  await engine.recover();
  const next = await TestChat.open(engine);
  const resumed = await latestScan(next);
  const again = run(next, script);
  await vi.waitUntil(() => engine.scans.running().length === 2, { timeout: 60_000 });
  gate.release();
  expect(rowsOf((await again).stdout)).toHaveLength(12);
  expect(await engine.scans.whenSettled(resumed.id)).toMatchObject({ status: "done", tally: { read: 12 } });
  expect(
    model.requests
      .slice(12)
      .map(orderIn)
      .sort((a, b) => a - b),
  ).toEqual(range(3, 12));
});

test("stores nothing of a temporary chat's scans, and deletes a chat's with it", async ({ chat, model }) => {
  model.always(findExpiredCard);
  const stored = async () => [
    await database.scans.count(),
    await database.scanBodies.count(),
    await database.findings.count(),
  ];
  const temporary = await TestChat.open(chat.engine);
  await chat.engine.configure(temporary.id, { temporary: true });
  expect(rowsOf(await temporary.sh(`${orders.pipe(0, 2)} scan Q`))).toHaveLength(2);
  expect((await run(temporary, `${orders.pipe(0, 2)} scan Q --save x`)).stderr).toContain("saves nothing");
  expect([await stored(), await chat.sh("scan --list")]).toEqual([[0, 0, 0], ""]);

  await chat.sh(`${orders.pipe(0, 2)} scan Q; ${orders.pipe(0, 1)} scan Kept --save kept`);
  expect(await stored()).toEqual([2, 2, 3]);
  await chat.engine.deleteChat(chat.id);
  await chat.engine.deleteChat(temporary.id);
  expect(await stored()).toEqual([1, 1, 1]);
  expect(await chat.engine.scans.listScans({ phoenix: phoenixUrl })).toMatchObject([{ name: "kept" }]);
});
