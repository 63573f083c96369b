import { isToolUIPart } from "ai";
import { contextTokensOf, type ModelChoice } from "@/agent/models";
import { unlessAborted } from "@/lib/abort";
import { PerchError, toProblem } from "@/lib/problem";
import type { Approvals } from "./approvals";
import { askPlainly, type ModelRoute } from "./backend-call";
import type { Briefer } from "./briefer";
import type { ChatShell } from "./chat-shell";
import type { ChatState } from "./chat-state";
import { summarize } from "./compaction";
import { estimateContextTokens, isContextNearlyFull, pieceLimit } from "./context-size";
import type { EngineHost, Preferences } from "./host";
import { awaitsNextStep, compactionFocusOf, isAnswered, textOf, toolCallsOf, withMetadata } from "./messages";
import type { Ask } from "./questions";
import { toRequestMessages } from "./request-history";
import { runSubagent } from "./subagent";
import { answerCalls } from "./tool-calls";
import { createToolbox } from "./toolbox";
import { callingUnder, traceSubagent } from "./tracing/instrument";
import type { Span } from "./tracing/span";
import { LoopWatch, type TokenBudget } from "./turn-guard";
import type { ChatMessage } from "./types";

const MAX_OVERFLOWS = 3;
const MAX_RECONNECTS = 2;
/** A sub-agent is told where the user is, but reads the data that its own task needs. */
const SUBAGENT_PAGE_CHARACTERS = 4_000;

export interface TurnSetting {
  mode: "chat" | "subagent";
  host: EngineHost;
  preferences: Preferences;
  state: ChatState;
  shell: ChatShell;
  briefer: Briefer;
  /** A sub-agent has none, and so cannot write. */
  approvals?: Approvals;
  budget: TokenBudget;
  ask: Ask;
  signal: AbortSignal;
  /** Of the agent whose turn it is, if it is traced. */
  span?: Span;
}

export function modelRouteOf({ record }: ChatState, preferences: Preferences): ModelRoute {
  return { model: record.model ?? preferences.model, phoenix: record.phoenix, temporary: record.temporary };
}

/** Carries a chat on from its last message, storing each step, until the model has answered. */
export function runTurn(setting: TurnSetting): Promise<void> {
  return new Turn(setting).run();
}

class Turn {
  readonly #loops = new LoopWatch();
  #overflows = 0;
  #reconnects = 0;

  constructor(private readonly setting: TurnSetting) {}

  async run(): Promise<void> {
    const { state } = this.setting;
    for (let goesOn = true; goesOn;) {
      const last = state.messages.at(-1);
      if (!last) return;
      try {
        goesOn = await this.#advance(last);
        this.#overflows = 0;
        this.#reconnects = 0;
      } catch (error) {
        this.#recoverFrom(error);
      }
    }
  }

  /** Does the next piece of work, and says whether more follows. */
  async #advance(last: ChatMessage): Promise<boolean> {
    const { state, budget, ask, signal } = this.setting;
    signal.throwIfAborted();

    const focus = compactionFocusOf(last);
    if (focus !== undefined) {
      await this.#compact(focus);
      return false;
    }
    if (toolCallsOf(last).some((call) => !isAnswered(call))) {
      await this.#answerCalls();
      return true;
    }

    await this.#loops.check(ask);
    await budget.check(ask);
    await this.#brief();
    if (this.#overflows > 0 || isContextNearlyFull(state.messages, this.#model)) {
      await this.#compact();
      await this.#brief();
    }
    const step = await this.#step();
    if (step && toolCallsOf(step).every(isAnswered)) this.#loops.see(step);
    return step !== undefined && awaitsNextStep(step);
  }

  /** Returns if the failed work is worth another try. */
  #recoverFrom(error: unknown): void {
    const { state, signal } = this.setting;
    signal.throwIfAborted();
    const { kind } = toProblem(error);
    if (kind === "context-overflow" && ++this.#overflows >= MAX_OVERFLOWS) {
      const message =
        "This chat does not fit the model's context, even when compacted. Pick a larger model, then retry.";
      throw new PerchError(kind, message);
    }
    const passes = kind === "context-overflow" || (kind === "disconnected" && ++this.#reconnects <= MAX_RECONNECTS);
    if (!passes) throw error;
    if (state.messages.at(-1)?.metadata?.incomplete) state.dropLastMessage();
  }

  get #route(): ModelRoute {
    return modelRouteOf(this.setting.state, this.setting.preferences);
  }

  get #model(): ModelChoice | undefined {
    return this.#route.model;
  }

  /** An overflow shows that the window is smaller than was thought, by an unknown amount. */
  get #windowTokens(): number {
    const believed = contextTokensOf(this.#model);
    if (this.#overflows === 0) return believed;
    return Math.min(believed, estimateContextTokens(this.setting.state.messages)) / 2 ** (this.#overflows - 1);
  }

  async #brief(): Promise<void> {
    const { state, briefer, approvals, preferences, mode, signal } = this.setting;
    const position = state.messages.length - 1;
    const message = state.messages[position];
    if (message?.role !== "user" || message.metadata?.briefing) return;

    const limit = mode === "subagent" ? SUBAGENT_PAGE_CHARACTERS : pieceLimit(this.#windowTokens);
    const { page, tabId } = state.record;
    const subject = { page, tabId, mentions: message.metadata?.mentions, limit };
    const changes = approvals?.untold();
    const briefing = await unlessAborted(
      briefer.brief(subject, { skills: preferences.skills, changes }, state.messages),
      signal,
    );
    state.setMessage(position, withMetadata(message, { briefing }));
  }

  async #compact(focus?: string): Promise<void> {
    const { state, host, signal, span } = this.setting;
    const call = callingUnder(span, "compaction");
    state.update({ activity: "compacting" });
    try {
      const ask = (prompt: string): Promise<string> => askPlainly(host.backend, this.#route, prompt, signal, call);
      state.append(await summarize(state.messages, { windowTokens: this.#windowTokens, focus, ask }));
    } finally {
      state.update({ activity: "working" });
    }
    await state.save();
  }

  /** Resolves with the model's step, or with nothing if it had no more to say. */
  async #step(): Promise<ChatMessage | undefined> {
    const { state, host, mode, preferences, budget, signal, span } = this.setting;
    const position = state.messages.length;
    const { id, webSearch } = state.record;
    const messages = toRequestMessages(state.messages, this.#model);
    const session = await state.session();
    const request = { ...this.#route, id, mode, messages, session, webSearch, toolsOff: preferences.toolsOff };

    const step = await callingUnder(span)(host.backend, request, signal, (partial) => {
      if (partial.parts.some((part) => part.type !== "step-start")) state.showGrowing(position, partial);
    }).catch((error: unknown) => {
      this.#keepPartialStep(position);
      throw error;
    });

    if (textOf(step).trim() === "" && toolCallsOf(step).length === 0) {
      if (state.messages.length > position) state.dropLastMessage();
      if (state.messages.at(-1)?.role === "assistant") return undefined;
      throw new PerchError("provider-failed", "The model sent an empty reply. Retry, or pick another model.");
    }
    state.setMessage(position, step, { midTurn: true });
    const usage = step.metadata?.usage;
    budget.spend(
      usage?.prompt ? usage.prompt - usage.cacheRead + usage.completion : estimateContextTokens(state.messages),
    );
    await state.saveBehind();
    return step;
  }

  /** What was said stays on screen. Calls that never ran go. */
  #keepPartialStep(position: number): void {
    const { state } = this.setting;
    const partial = state.messages[position];
    if (!partial) return;
    const parts = partial.parts
      .filter((part) => !isToolUIPart(part) || isAnswered(part))
      .map((part) => (part.type === "text" || part.type === "reasoning" ? { ...part, state: "done" as const } : part));
    state.setMessage(position, withMetadata({ ...partial, parts }, { incomplete: true }));
  }

  async #answerCalls(): Promise<void> {
    const { state, shell, signal, span } = this.setting;
    const toolbox = createToolbox(this.setting, {
      outputLimit: pieceLimit(this.#windowTokens),
      runSubagent: (task, onProgress, callSpan) =>
        traceSubagent(callSpan, task, signal, (own) =>
          runSubagent({ ...this.setting, span: own }, runTurn, task, onProgress),
        ),
    });
    await answerCalls(state, toolbox, signal, span);
    await state.saveBehind({ answersCalls: true });
    shell.checkAccess();
    const step = state.messages.at(-1);
    if (step) this.#loops.see(step);
  }
}
