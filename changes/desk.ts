import { PerchError, toProblem } from "@/lib/problem";
import { isSameJson } from "@/lib/same-json";
import { applyChange } from "./apply";
import {
  type Change,
  type ChangeCommands,
  type ChangeOrigin,
  type ChangeQuery,
  type ChangeStore,
  canUndo,
  type StoredChange,
} from "./change";
import type { ChangeContext, ChangeKind, KindLoaders } from "./kind";
import { Ledger } from "./ledger";
import { checkMayWrite, previewChange } from "./stage";

export interface DeskHost {
  store?: ChangeStore;
  kinds: KindLoaders;
  resumeDelaysMs?: readonly number[];
  /** With a new client each time, so that its `hasWritten` is of one change. */
  contextFor(origin: ChangeOrigin): Omit<ChangeContext, "changeId">;
}

/** Every write passes here: staged with a computed preview, then accepted or rejected, applied, and perhaps undone. */
export class ChangeDesk implements ChangeCommands {
  readonly #ledger: Ledger;
  /** The last step asked for on each change. Steps take turns, so a second click finds the state that the first left. */
  readonly #steps = new Map<string, Promise<unknown>>();

  constructor(private readonly host: DeskHost) {
    this.#ledger = new Ledger(host.store);
  }

  watch(watcher: (change: Change) => void): () => void {
    return this.#ledger.watch(watcher);
  }

  async kindOf(name: string): Promise<ChangeKind> {
    const load = this.host.kinds.get(name);
    if (!load) throw new PerchError("invalid", `There is no kind of change named "${name}".`);
    return load();
  }

  async stage(origin: ChangeOrigin, kind: string, payload: unknown): Promise<Change> {
    if (!(await this.kindOf(kind)).local) await checkMayWrite(this.host.contextFor(origin).phoenix);
    const blank: Change = {
      ...origin,
      id: crypto.randomUUID(),
      kind,
      createdAt: Date.now(),
      state: "staged",
      revision: 0,
      title: "",
    };
    const stored = await this.#preview(blank, payload);
    await this.#ledger.save(stored, { bodyChanged: true });
    return stored.change;
  }

  /** The change once no step is under way. One that a restart cut off while writing shows as interrupted. */
  current(id: string): Promise<Change> {
    return this.#step(id, async ({ change }) => change);
  }

  async listChanges(query: ChangeQuery): Promise<Change[]> {
    const changes = await this.#ledger.list(query);
    return Promise.all(changes.map((change) => (this.#wasCutOff(change) ? this.current(change.id) : change)));
  }

  async readChange(id: string): ReturnType<ChangeCommands["readChange"]> {
    const { change, body } = await this.#ledger.load(id);
    return { change: this.#wasCutOff(change) ? await this.current(id) : change, blocks: body.blocks };
  }

  async readPayload(id: string): Promise<unknown> {
    return (await this.#ledger.load(id)).body.payload;
  }

  /** Puts a staged change to the user. */
  offer(id: string): Promise<void> {
    return this.#step(id, async (stored) => {
      const { state, offered, note } = stored.change;
      if (state === "staged" && !offered) await this.#move(stored, { offered: true, note });
    });
  }

  acceptChange(id: string, revision: number): Promise<void> {
    return this.#step(id, async (stored) => {
      const { change } = stored;
      const resumes = change.state === "interrupted" && change.resumable;
      if (change.revision !== revision || !(resumes || (change.state === "staged" && (await this.#stillHolds(stored)))))
        return;
      await this.#apply(stored);
    });
  }

  rejectChange(id: string, reason?: string): Promise<void> {
    return this.#step(id, async (stored) => {
      if (stored.change.state === "staged")
        await this.#move(stored, { state: "rejected", outdated: false, note: reason?.trim() || undefined });
    });
  }

  dismissChange(id: string): Promise<void> {
    return this.#step(id, async (stored) => {
      if (stored.change.state === "interrupted") await this.#move(stored, { state: "dismissed" });
    });
  }

  /** Takes back those of these changes that are not yet decided. */
  async withdraw(ids: readonly string[], reason: string): Promise<void> {
    await Promise.all(ids.map((id) => this.rejectChange(id, reason)));
  }

  editChange(id: string, payload: unknown): Promise<void> {
    return this.#step(id, async ({ change, body }) => {
      if (change.state !== "staged")
        throw new PerchError("invalid", "This change has been decided, so it cannot be edited.");
      if (isSameJson(payload, body.payload)) return;
      await this.#ledger.save(
        await this.#preview({ ...change, edited: true, outdated: false, note: undefined }, payload),
        {
          bodyChanged: true,
        },
      );
    });
  }

  undoChange(id: string): Promise<void> {
    return this.#step(id, async (found) => {
      const isUnfinished = found.change.state === "interrupted" && canUndo(found.change);
      const stored = isUnfinished ? await this.#apply(found) : found;
      const { change, body } = stored;
      if (change.state === "undone") return;
      if (isUnfinished && change.state !== "applied")
        throw new PerchError("invalid", `It could not be finished, so it was not undone. ${change.note}`);
      const { undo } = await this.kindOf(change.kind);
      if (change.state !== "applied" || change.irreversible || !undo) {
        throw new PerchError("invalid", change.irreversible ?? "Only an applied change can be undone.");
      }
      await this.#move(stored, { state: "undoing" });
      try {
        await undo(body.plan, body.receipt, this.#contextOf(change));
      } catch (error) {
        await this.#move(stored, { state: "applied", note: `Not undone: ${toProblem(error).message}` });
        throw error;
      }
      await this.#move(stored, { state: "undone" });
    });
  }

  /** For a deleted chat. What it wrote stays on record, with its Undo, unless the chat was temporary. */
  async forgetChat(query: Required<ChangeQuery>): Promise<void> {
    const changes = await this.listChanges(query);
    const spent = changes.filter(
      ({ state, temporary }) => temporary || ["staged", "rejected", "failed", "dismissed", "undone"].includes(state),
    );
    const ids = spent.map(({ id }) => id);
    // So that views stop showing them as waiting.
    await this.withdraw(ids, "Its chat was deleted.");
    await this.#ledger.delete(ids);
  }

  #step<Result>(id: string, take: (stored: StoredChange) => Promise<Result>): Promise<Result> {
    const result = (this.#steps.get(id) ?? Promise.resolve()).then(async () => take(await this.#loadAtRest(id)));
    const ended: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#steps.get(id) === ended && this.#steps.delete(id));
    this.#steps.set(id, ended);
    return result;
  }

  async #apply(stored: StoredChange): Promise<StoredChange> {
    const { change } = stored;
    const kind = await this.kindOf(change.kind);
    await applyChange(stored, kind, this.#contextOf(change), this.#ledger, this.host.resumeDelaysMs);
    return this.#ledger.load(change.id);
  }

  #wasCutOff({ id, state, heldElsewhere }: Change): boolean {
    return (state === "applying" || state === "undoing") && !heldElsewhere && !this.#steps.has(id);
  }

  async #loadAtRest(id: string): Promise<StoredChange> {
    const stored = await this.#ledger.load(id);
    const { state, kind, heldElsewhere } = stored.change;
    if (heldElsewhere) return stored;
    if (state === "undoing")
      return this.#move(stored, { state: "applied", note: "Perch was closed during Undo. Undo again to finish." });
    if (state !== "applying") return stored;
    const resumable = !(await this.kindOf(kind)).singleAttempt;
    return this.#move(stored, { state: "interrupted", resumable, note: "Perch was closed while it was writing." });
  }

  /** Previews again. If the result is not what the user saw, the change waits again, or fails, instead. */
  async #stillHolds(stored: StoredChange): Promise<boolean> {
    const { change, body } = stored;
    try {
      const note = "Its target has changed, so nothing was written. This is the change as it stands now.";
      const fresh = await this.#preview({ ...change, note, outdated: true }, body.payload);
      if (isSameJson(fresh.body.plan, body.plan) && fresh.change.irreversible === change.irreversible) return true;
      await this.#ledger.save(fresh, { bodyChanged: true });
    } catch (error) {
      const { kind, message } = toProblem(error);
      const mayPass = kind === "disconnected" || (kind.startsWith("phoenix-") && kind !== "phoenix-failed");
      await this.#move(stored, mayPass ? { note: message } : { state: "failed", outdated: true, note: message });
    }
    return false;
  }

  async #preview(change: Change, payload: unknown): Promise<StoredChange> {
    return previewChange(change, payload, await this.kindOf(change.kind), this.#contextOf(change));
  }

  async #move({ change, body }: StoredChange, to: Partial<Change>): Promise<StoredChange> {
    const moved = { change: { ...change, note: undefined, ...to }, body };
    await this.#ledger.save(moved);
    return moved;
  }

  #contextOf(change: Change): ChangeContext {
    return { ...this.host.contextFor(change), changeId: change.id };
  }
}
