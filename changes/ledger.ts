import { uniqBy } from "es-toolkit";
import { PerchError, toProblem } from "@/lib/problem";
import type { Change, ChangeBody, ChangeQuery, ChangeStore, StoredChange } from "./change";

function failToStore(error: unknown): never {
  if (error instanceof PerchError) throw error;
  const message = `Perch could not store this change (${toProblem(error).message}). Free some disk space, then retry.`;
  throw new PerchError("storage", message, { cause: error });
}

/** Where changes are kept: in the store or, for a temporary chat and where there is no store, in memory. */
export class Ledger {
  readonly #inMemory = new Map<string, StoredChange>();
  readonly #watchers = new Set<(change: Change) => void>();

  constructor(private readonly store?: ChangeStore) {}

  async load(id: string): Promise<StoredChange> {
    const stored = this.#inMemory.get(id) ?? (await this.store?.load(id));
    if (!stored) throw new PerchError("not-found", "That change is not on record in this browser.");
    return stored;
  }

  /** `bodyChanged` spares the store a large write where only the state moved. */
  async save(stored: StoredChange, { bodyChanged = false } = {}): Promise<void> {
    const { change } = stored;
    const body: ChangeBody | undefined = bodyChanged ? stored.body : undefined;
    if (this.store && !change.temporary) await this.store.save(change, body).catch(failToStore);
    else this.#inMemory.set(change.id, stored);
    for (const watcher of this.#watchers) watcher(change);
  }

  async list(query: ChangeQuery): Promise<Change[]> {
    const { phoenix, chatId } = query;
    const inMemory = [...this.#inMemory.values()]
      .map(({ change }) => change)
      .filter((change) => change.phoenix === phoenix && (chatId === undefined || change.chatId === chatId));
    const all = uniqBy([...inMemory, ...((await this.store?.list(query)) ?? [])], ({ id }) => id);
    return all.sort((a, b) => b.createdAt - a.createdAt);
  }

  async delete(ids: string[]): Promise<void> {
    for (const id of ids) this.#inMemory.delete(id);
    await this.store?.delete(ids);
  }

  watch(watcher: (change: Change) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }
}
