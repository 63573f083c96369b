import type { Change, ChangeOrigin } from "@/changes/change";
import type { ChangeDesk } from "@/changes/desk";
import { reportChange } from "@/changes/report";
import { unlessAborted } from "@/lib/abort";
import { PerchError } from "@/lib/problem";
import { whyForbidden } from "@/lib/rules";
import type { ChatState } from "./chat-state";
import { rulesOf } from "./governed-host";
import type { EngineHost } from "./host";
import { toolCallsOf } from "./messages";
import type { Questions } from "./questions";

const MAX_UNTOLD = 20;

/** A chat's changes, from staging to the user's decision. */
export class Approvals {
  constructor(
    private readonly desk: ChangeDesk,
    private readonly state: ChatState,
    private readonly questions: Questions,
    private readonly host: EngineHost,
    private readonly origin?: Pick<ChangeOrigin, "fromTerminal">,
  ) {}

  stage(kind: string, payload: unknown): Promise<Change> {
    const { phoenix, id: chatId, temporary, tabId } = this.state.record;
    const origin: ChangeOrigin = { ...this.origin, phoenix, chatId, temporary, tabId };
    return this.desk.stage(origin, kind, payload);
  }

  current(id: string): Promise<Change> {
    return this.desk.current(id);
  }

  withdraw(ids: readonly string[], reason: string): Promise<void> {
    return this.desk.withdraw(ids, reason);
  }

  /** Applies what needs no click, waits for the user's decision on the rest, and reports on each. */
  async settle(ids: readonly string[], signal: AbortSignal, onWait?: () => void): Promise<string> {
    // An imported chat can name any change.
    for (const id of ids) {
      if ((await this.desk.current(id)).chatId !== this.state.record.id)
        throw new PerchError("invalid", "That change belongs to another chat. Propose it again.");
    }
    try {
      // With the call's details stored, a restart picks up here.
      await this.state.save();
      const changes: Change[] = [];
      for (const id of ids) changes.push(await this.#applyIfAllowed(id, signal));
      if (changes.some(({ state }) => state === "staged")) onWait?.();
      const decided = await Promise.all(changes.map((change) => this.#decided(change, signal)));
      return decided.map(reportChange).join("\n");
    } catch (error) {
      await this.withdraw(ids, "The turn ended before it was decided.");
      throw error;
    }
  }

  /** Writes that no call's result tells of: the user undid or resumed them, or stopped or rewound their step. */
  async untold(): Promise<string[]> {
    const { phoenix, id: chatId } = this.state.record;
    const results = this.state.messages.flatMap(toolCallsOf).map(({ output }) => String(output));
    return (await this.desk.listChanges({ phoenix, chatId }))
      .filter(({ state }) => ["applied", "interrupted", "dismissed", "undone"].includes(state))
      .flatMap((change) => reportChange(change).split("\n", 1))
      .filter((line) => !results.some((result) => result.includes(line)))
      .slice(0, MAX_UNTOLD);
  }

  async #applyIfAllowed(id: string, signal: AbortSignal): Promise<Change> {
    const change = await this.desk.current(id);
    const { bypass, startedSkills } = this.state.record;
    const { approvedBySkill } = await this.desk.kindOf(change.kind);
    // What has been put to the user stays theirs to decide, even if they turn bypass on.
    const isWanted =
      !change.irreversible &&
      !change.offered &&
      (bypass || (approvedBySkill !== undefined && startedSkills.includes(approvedBySkill)));
    const isAllowed = isWanted && !whyForbidden(await rulesOf(this.host), "bypass");
    // An interrupted change was accepted before the restart.
    if (change.state !== "interrupted" && !(change.state === "staged" && isAllowed)) return change;
    signal.throwIfAborted();
    await this.desk.acceptChange(id, change.revision);
    return this.desk.current(id);
  }

  async #decided(change: Change, signal: AbortSignal): Promise<Change> {
    if (change.state !== "staged") return change;
    const { promise: decision, resolve: decide } = Promise.withResolvers<void>();
    const unwatch = this.desk.watch(({ id, state }) => id === change.id && state !== "staged" && decide());
    try {
      await this.desk.offer(change.id);
      if ((await this.desk.current(change.id)).state === "staged") await this.questions.waitForUser(decision, signal);
      return await unlessAborted(this.desk.current(change.id), signal);
    } finally {
      unwatch();
    }
  }
}
