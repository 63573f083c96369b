import { z } from "zod";
import type { Change, ChangeBody, ChangeQuery, ChangeStore, StoredChange } from "@/changes/change";
import { unlessMissing } from "@/lib/problem";
import { changeSchema, storedChangeSchema } from "./protocol";
import type { TeamServer } from "./team-server";

const pathOf = (id: string): string => `/v1/changes/${encodeURIComponent(id)}`;

/** The user's changes on a team server, so that a card shows the same in each of their clients. */
export class RemoteChangeStore implements ChangeStore {
  /** By change. A tab's id means nothing in another browser, so it stays here. */
  readonly #tabs = new Map<string, number>();

  constructor(private readonly server: TeamServer) {}

  async load(id: string): Promise<StoredChange | undefined> {
    const stored = await this.server.call(storedChangeSchema, pathOf(id)).catch(unlessMissing);
    return stored && { change: this.#withTab(stored.change), body: stored.body as unknown as ChangeBody };
  }

  async save({ tabId, ...change }: Change, body?: ChangeBody): Promise<void> {
    if (tabId !== undefined) this.#tabs.set(change.id, tabId);
    await this.server.call(z.unknown(), pathOf(change.id), { method: "PUT", body: { change, body } });
  }

  /** Left out, `phoenix` means all of them. */
  async list(query: Partial<ChangeQuery>): Promise<Change[]> {
    const { data } = await this.server.call(z.object({ data: z.array(changeSchema) }), "/v1/changes", { query });
    return data.map((change) => this.#withTab(change));
  }

  async delete(ids: string[]): Promise<void> {
    for (const id of ids) await this.server.call(z.unknown(), pathOf(id), { method: "DELETE" });
  }

  #withTab(change: z.infer<typeof changeSchema>): Change {
    return { ...(change as unknown as Change), tabId: this.#tabs.get(change.id) };
  }
}
