import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { Change } from "@/changes/change";
import { ChangeDesk } from "@/changes/desk";
import { changeKinds } from "@/changes/index";
import type { ChangeContext } from "@/changes/kind";
import { diskChangeStore } from "@/cli/change-store";
import { PhoenixClient } from "@/phoenix/client";
import { phoenixUrl } from "@/tests/support/phoenix";
import { type Fault, type ProxiedRequest, startProxy } from "@/tests/support/proxy";

export interface Scenario {
  payload: unknown;
  /** What the change touches, without ids or times. The suffixes of `uniqueName`s are ignored. */
  snapshot(): Promise<unknown>;
  /** Somebody else changes the object, after the change was applied. */
  meddle?(): Promise<unknown>;
}

export interface DeskOptions {
  /** Another Phoenix than the run's. */
  baseUrl?: string;
  context?: Partial<ChangeContext>;
}

const isWrite = ({ method, path, body }: ProxiedRequest) =>
  path === "/graphql" ? /"query":\s*"(\\n|\s)*(mutation|subscription)\b/.test(body) : method !== "GET";

/** The real desk behind a proxy that can fail, closed with the test. */
export async function openDesk({ baseUrl = phoenixUrl, context }: DeskOptions = {}) {
  const proxy = await startProxy(baseUrl);
  onTestFinished(() => proxy.close());
  const folder = mkdtempSync(join(tmpdir(), "perch-changes-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const desk = new ChangeDesk({
    // It keeps JSON, as a team server does, and so less than memory or IndexedDB would.
    store: diskChangeStore(folder),
    kinds: changeKinds,
    resumeDelaysMs: [0, 0],
    contextFor: () => ({ phoenix: new PhoenixClient({ baseUrl: proxy.url, fetch }), ...context }),
  });
  const stage = (kind: string, payload: unknown) =>
    desk.stage({ phoenix: proxy.url, chatId: "test", temporary: false }, kind, payload);
  const accept = async ({ id, revision }: Change) => {
    await desk.acceptChange(id, revision);
    return desk.current(id);
  };
  return {
    desk,
    proxy,
    stage,
    accept,
    /** Stages, and gives the change with its card's blocks. */
    preview: async (kind: string, payload: unknown) => desk.readChange((await stage(kind, payload)).id),
    /** Stages and accepts. */
    apply: async (kind: string, payload: unknown) => accept(await stage(kind, payload)),
    /** Counts writes from now on, and fails the one at `index`. */
    watchWrites(index?: number, fault?: Fault) {
      const writes: ProxiedRequest[] = [];
      proxy.intercept = (request) => (isWrite(request) && writes.push(request) - 1 === index ? fault : undefined);
      return writes;
    },
  };
}

/**
 * Shows what every kind promises. It applies the change several times, undoing it in between:
 * so for a change that cannot be undone, give a function that sets a fresh scenario up.
 */
export async function checkContract(
  kind: string,
  scenario: Scenario | (() => Promise<Scenario>),
  options?: DeskOptions,
): Promise<void> {
  const { desk, proxy, stage, accept, watchWrites } = await openDesk(options);
  const { singleAttempt } = await desk.kindOf(kind);
  const begin = async () => {
    const { payload, snapshot, meddle } = typeof scenario === "function" ? await scenario() : scenario;
    const look = async () => JSON.parse(JSON.stringify([await snapshot()]).replace(/-[0-9a-f]{8}\b/g, ""))[0];
    watchWrites();
    return { look, meddle, payload, before: await look(), change: await stage(kind, payload) };
  };

  const first = await begin();
  await desk.rejectChange(first.change.id);
  expect(await accept(first.change)).toMatchObject({ state: "rejected" });
  expect(await first.look(), "rejecting leaves Phoenix as it was").toEqual(first.before);

  const change = await stage(kind, first.payload);
  const writes = watchWrites();
  const applied = await accept(change);
  expect(applied.state, applied.note).toBe("applied");
  const writeCount = writes.length;
  const after = await first.look();
  expect(after, "the snapshot shows the change").not.toEqual(first.before);
  if (change.irreversible) {
    await expect(desk.undoChange(change.id)).rejects.toThrow(change.irreversible);
    expect(scenario, "what cannot be undone needs a fresh scenario each time").toBeTypeOf("function");
  } else {
    await desk.undoChange(change.id);
    expect(await first.look(), "undo restores Phoenix").toEqual(first.before);
  }

  const doubled = await begin();
  const doubledWrites = watchWrites();
  await Promise.all([accept(doubled.change), accept(doubled.change)]);
  expect(doubledWrites, "a double click writes once").toHaveLength(writeCount);
  expect(await doubled.look()).toEqual(after);
  if (!change.irreversible) {
    watchWrites(0, "cut");
    await desk.undoChange(doubled.change.id).catch(() => desk.undoChange(doubled.change.id));
    expect(await doubled.look(), "an undo that was cut off can be finished").toEqual(doubled.before);
  }

  for (let index = 0; index < writeCount; index++) {
    for (const fault of ["cut", "down"] as const) {
      const when = `write ${index + 1} of ${writeCount} was ${fault}`;
      const round = await begin();
      const sent = watchWrites(index, fault);
      const ended = await accept(round.change);
      if (singleAttempt) {
        expect(await accept(ended), when).toMatchObject({ state: "interrupted", resumable: false });
        expect(sent, `${when}: nothing is sent again`).toHaveLength(index + 1);
        continue;
      }
      expect(ended.state, `${when}: ${ended.note}`).toBe("applied");
      expect(await round.look(), `${when}: everything is written once`).toEqual(after);
      if (change.irreversible) continue;
      await desk.undoChange(round.change.id);
      expect(await round.look(), `${when}: undo restores Phoenix`).toEqual(round.before);
    }
  }

  const lockedOut = await begin();
  let hasWritten = false;
  proxy.intercept = (request) => {
    if (hasWritten) return { status: 401 };
    hasWritten = isWrite(request);
  };
  const ended = await accept(lockedOut.change);
  watchWrites();
  expect(ended.state, "a refusal after a write does not pass for nothing written").not.toBe("failed");
  if (!singleAttempt) {
    expect(await accept(ended)).toMatchObject({ state: "applied" });
    expect(await lockedOut.look(), "after signing in again, everything is written once").toEqual(after);
    if (!change.irreversible) await desk.undoChange(ended.id);
  }

  if (change.irreversible || !first.meddle) return;
  const meddled = await begin();
  await accept(meddled.change);
  await meddled.meddle?.();
  const theirs = await meddled.look();
  await expect(desk.undoChange(meddled.change.id), "undo refuses after another's change").rejects.toThrow();
  expect(await meddled.look(), "a refused undo writes nothing").toEqual(theirs);
  expect(await desk.current(meddled.change.id)).toMatchObject({ state: "applied" });
}
