import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import type { ChangeStore, StoredChange } from "@/changes/change";
import { ChangeDesk } from "@/changes/desk";
import { defineChange } from "@/changes/kind";
import { PerchError } from "@/lib/problem";
import { PhoenixClient } from "@/phoenix/client";

type Fault = "lost" | "cut" | "refused";

const PARTS = [1, 2];

/** A target that takes a change in two writes, a store, and a desk that can die at any step. */
class World {
  version = 0;
  rows: string[] = [];
  writes: string[] = [];
  faults: (Fault | undefined)[] = [];
  stored?: StoredChange;
  desk!: ChangeDesk;

  constructor(readonly singleAttempt: boolean) {
    this.restart();
  }

  restart() {
    /** Takes a moment, and never happens once this desk has died. */
    const step = async <Result>(act: () => Result): Promise<Result> => {
      await Promise.resolve();
      return this.desk === desk ? act() : new Promise(() => {});
    };
    const store: ChangeStore = {
      load: () => step(() => structuredClone(this.stored)),
      save: (change, body = this.stored!.body) =>
        step(() => {
          this.stored = structuredClone({ change, body });
        }),
      list: () => step(() => [this.stored!.change]),
      delete: async () => {},
    };
    const kind = defineChange({
      summary: "",
      help: "",
      schema: z.string(),
      local: true,
      singleAttempt: this.singleAttempt,
      preview: (text) =>
        step(() => ({ title: `${text}@${this.version}`, blocks: [], plan: `${text}@${this.version}` })),
      apply: async (plan, { resuming, checkpoint }) => {
        for (const part of PARTS) {
          const row = `${plan} ${part}`;
          if (!(resuming && this.rows.includes(row))) await step(() => this.write(row));
          await checkpoint(part as never);
        }
        return { text: "", receipt: undefined };
      },
      undo: () => step(() => void this.rows.splice(0)),
    });
    const desk: ChangeDesk = new ChangeDesk({
      store,
      kinds: new Map([["rows", async () => kind]]),
      resumeDelaysMs: [0],
      contextFor: () => ({ phoenix: new PhoenixClient({ baseUrl: "", fetch }) }),
    });
    this.desk = desk;
  }

  write(row: string) {
    const fault = this.faults.shift();
    if (fault === "refused") throw new PerchError("phoenix-failed", fault);
    if (fault !== "lost") for (const list of [this.rows, this.writes]) list.push(row);
    if (fault) throw new PerchError("phoenix-unreachable", fault);
  }
}

const ACTIONS = [
  "accept",
  "accept",
  "accept",
  "look",
  "look",
  "reject",
  "edit",
  "meddle",
  "undo",
  "dismiss",
  "restart",
] as const;

test("clicks, edits, cuts and restarts in any order never write twice, or what the user did not accept", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const endings = new Set<string>();
  const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(60)), { maxLength: 14, size: "max" });
  const faults = fc.array(fc.constantFrom<Fault | undefined>(undefined, "lost", "cut", "refused"), { maxLength: 5 });

  const property = fc.asyncProperty(steps, faults, fc.boolean(), async (steps, faults, singleAttempt) => {
    const world = new World(singleAttempt);
    world.faults = [...faults];
    let seen = await world.desk.stage({ phoenix: "", chatId: "", temporary: false }, "rows", "first");
    const { id } = seen;
    const accepted = new Set<string>();

    for (const [index, [action, pause]] of steps.entries()) {
      if (action === "accept") accepted.add(seen.title);
      const act = {
        accept: () => world.desk.acceptChange(id, seen.revision),
        look: () => (seen = world.stored!.change),
        reject: () => world.desk.rejectChange(id),
        edit: () => world.desk.editChange(id, `edit ${index}`).catch(() => {}),
        meddle: () => world.version++,
        undo: () => world.desk.undoChange(id).catch(() => {}),
        dismiss: () => world.desk.dismissChange(id),
        restart: () => world.restart(),
      };
      act[action]();
      if (pause > 50) await vi.runAllTimersAsync();
      for (let tick = 0; tick < pause; tick++) await Promise.resolve();
    }
    await vi.runAllTimersAsync();

    const { state, title } = await world.desk.current(id);
    const whole = PARTS.map((part) => `${title} ${part}`);
    endings.add(state);
    expect(world.writes).toEqual(whole.slice(0, world.writes.length));
    if (world.writes.length > 0) expect(accepted).toContain(title);
    if (["staged", "rejected", "failed"].includes(state)) expect(world.writes).toEqual([]);
    if (["applied", "undone"].includes(state)) expect(world.writes).toEqual(whole);
    if (state === "undone") expect(world.rows).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 1_500 });
  expect([...endings].sort()).toEqual([
    "applied",
    "dismissed",
    "failed",
    "interrupted",
    "rejected",
    "staged",
    "undone",
  ]);
});

test("a change whose target has moved is shown again, and needs a new acceptance", async () => {
  const world = new World(false);
  const { id, revision } = await world.desk.stage({ phoenix: "", chatId: "", temporary: false }, "rows", "first");
  world.version++;
  await Promise.all([world.desk.acceptChange(id, revision), world.desk.acceptChange(id, revision)]);
  expect(await world.desk.current(id)).toMatchObject({ state: "staged", outdated: true, title: "first@1" });
  await world.desk.acceptChange(id, revision + 1);
  expect(world.writes).toEqual(["first@1 1", "first@1 2"]);
});

test("an interrupted change is undone once Phoenix is back, or dismissed for good", async () => {
  const interrupt = async () => {
    const world = new World(false);
    world.faults = [undefined, "lost", "lost", "lost", "lost"];
    const { id, revision } = await world.desk.stage({ phoenix: "", chatId: "", temporary: false }, "rows", "first");
    await world.desk.acceptChange(id, revision);
    return { world, id, revision, outcome: () => [world.stored!.change.state, world.rows] };
  };

  const undone = await interrupt();
  await expect(undone.world.desk.undoChange(undone.id)).rejects.toThrow("could not be finished");
  expect(undone.outcome()).toEqual(["interrupted", ["first@0 1"]]);
  await undone.world.desk.undoChange(undone.id);
  expect(undone.outcome()).toEqual(["undone", []]);

  const { world, id, revision, outcome } = await interrupt();
  await world.desk.dismissChange(id);
  world.faults = [];
  await world.desk.acceptChange(id, revision);
  expect(outcome()).toEqual(["dismissed", ["first@0 1"]]);
});
