import { isEqual, pickBy } from "es-toolkit";
import { z } from "zod";
import type { Change } from "@/changes/change";
import { refuse } from "@/changes/refuse";
import { reportChange } from "@/changes/report";
import { PerchError, toProblem } from "@/lib/problem";
import { fieldsSection } from "@/page/briefing/shared";
import type { PageContext } from "@/page/context";
import { readRuns, runFields } from "@/page/drafts/runs";
import type { PageState } from "@/page/remote-page";
import type { ActionContext } from "./action";
import { listActions, offeredActions } from "./index";
import { describeState, readDraftFields } from "./read-back";

export interface ActionCall {
  name: string;
  input?: Record<string, unknown>;
}

/** What the chat lends to its page's actions. */
export interface ActionHost extends Pick<ActionContext, "page" | "phoenix" | "confirm"> {
  /** The page as the model last read it. */
  seen: PageContext | undefined;
  /** The most characters that the result may take. */
  limit: number;
  /** Stages a change and resolves once it is decided. `done` tells what came before it. */
  decide(kind: string, payload: object, done: string): Promise<Change>;
  onRead(context: PageContext): void;
}

const draftsOf = (context?: PageContext): string =>
  JSON.stringify([context?.playground?.instances, context?.evaluatorForm?.name, context?.evaluatorForm?.messages]);

/** One call of the `page` tool. */
class ActionRun {
  readonly #log: string[] = [];
  #seen: PageContext | undefined;
  /** The page as last read, unless an action has begun since. */
  #latest: PageState | undefined;

  constructor(private readonly host: ActionHost) {
    this.#seen = host.seen;
  }

  async run(calls: ActionCall[]): Promise<string> {
    const { page } = this.host;
    const first = await this.#state();
    const wantsAll = calls.some(({ name }) => name === "read") || draftsOf(first.context) !== draftsOf(this.#seen);
    const known = wantsAll ? {} : await readDraftFields(page, first).catch(() => ({}));
    for (const [index, call] of calls.entries()) {
      try {
        await this.#perform(call);
      } catch (error) {
        const { kind, message } = toProblem(error);
        const skipped = calls.slice(index + 1).map(({ name }) => name);
        this.#log.push(`${call.name} FAILED: ${message}`);
        if (skipped.length > 0) this.#log.push(`Not run: ${skipped.join(", ")}`);
        throw new PerchError(kind, await this.#report(first, known, false));
      }
    }
    return this.#report(first, known, wantsAll);
  }

  async #state(): Promise<PageState> {
    this.#latest ??= await this.host.page.state();
    return this.#latest;
  }

  async #perform({ name, input = {} }: ActionCall): Promise<void> {
    const { page, phoenix, confirm } = this.host;
    const state = await this.#state();
    const offered = offeredActions(state);
    const action =
      offered.get(name) ?? refuse(`This page has no such action. It has: ${[...offered.keys()].join(", ")}.`);
    const { data, error } = action.schema.safeParse(input);
    if (error) refuse(`${z.prettifyError(error)}\nUsage: ${name} ${action.usage}`);
    const isSeen = draftsOf(state.context) === draftsOf(this.#seen);
    if (action.usesDraft && !isSeen)
      refuse("This is not as you last read it: the user may have edited it. Below is how it stands now.");

    const propose = async (kind: string, payload: object): Promise<Change> => {
      const change = await this.host.decide(kind, payload, this.#log.join("\n"));
      if (change.state !== "applied") refuse(reportChange(change));
      this.#log.push(reportChange(change));
      return change;
    };
    const format = (fields: Record<string, unknown>): string => this.#format(fields);
    const logged = this.#log.length;
    if (name !== "read") this.#latest = undefined;
    const note = await action.run(data, { page, phoenix, confirm, state, propose, format });
    if (note || this.#log.length === logged) this.#log.push(`${name}: ${note ?? "done"}`);
    const { context } = await this.#state();
    if (isSeen || context.view !== state.context.view) this.#seen = context;
  }

  #format(fields: Record<string, unknown>): string {
    return fieldsSection("", fields).write(Math.floor(this.host.limit / 3));
  }

  /** What was done, then the page as read back. Of a draft, only the fields that differ from those `known`. */
  async #report(first: PageState, known: Record<string, unknown>, withOutputs: boolean): Promise<string> {
    const { page, onRead, seen } = this.host;
    const readBack = async (): Promise<string[]> => {
      const state = await this.#state();
      const draft = pickBy(await readDraftFields(page, state), (value, name) => !isEqual(value, known[name]));
      const outputs = withOutputs && state.hooks.includes("playground") ? runFields(await readRuns(page)) : {};
      const actions = listActions(state);
      const areNew = actions !== listActions(first) || seen?.view !== first.context.view;
      onRead(state.context);
      return [
        "The page now:",
        describeState(state),
        this.#format({ ...draft, ...outputs }),
        areNew ? `Its actions:\n${actions}` : "",
      ];
    };
    const state = await readBack().catch((error: unknown) => [
      `The page was not read back: ${toProblem(error).message}`,
    ]);
    return [...this.#log, ...state].filter(Boolean).join("\n");
  }
}

/** Runs actions in order. The first that fails ends the list, with an error that tells what was done before it. */
export function runActions(calls: ActionCall[], host: ActionHost): Promise<string> {
  return new ActionRun(host).run(calls);
}
