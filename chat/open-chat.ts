import { generateId, getToolName } from "ai";
import { union, without } from "es-toolkit";
import { contextTokensOf } from "@/agent/models";
import type { ChangeDesk } from "@/changes/desk";
import type { ScanDesk } from "@/jobs/scan/desk";
import { PerchError, type Problem, toProblem } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import type { ShellOutput } from "@/shell/types";
import { clientTools } from "@/tools/index";
import { Approvals } from "./approvals";
import { askPlainly } from "./backend-call";
import { Briefer } from "./briefer";
import { ChatShell } from "./chat-shell";
import type { ChatState } from "./chat-state";
import { ChatSync } from "./chat-sync";
import { pieceLimit } from "./context-size";
import type { EngineHost, Preferences } from "./host";
import {
  awaitsNextStep,
  isAnswered,
  isFinalAnswer,
  type ToolCall,
  toolCallsOf,
  withCallsInterrupted,
  withCallsReopened,
} from "./messages";
import { Questions } from "./questions";
import { nextUpdateTime } from "./record";
import { provisionalTitle, writeTitle } from "./title";
import { Tracer } from "./tracing/tracer";
import { modelRouteOf, runTurn } from "./turn";
import { TokenBudget } from "./turn-guard";
import type { ChatRecord, UserInput } from "./types";
import { checkInput, composeUserMessage } from "./user-message";

const STOPPED_SCRIPT: ShellOutput = { stdout: "", stderr: "Stopped.\n", exitCode: 130 };

/** A chat at work: one turn at a time, with later messages queued behind it. */
export class OpenChat {
  readonly questions: Questions;
  readonly shell: ChatShell;
  readonly tracer: Tracer;
  readonly #approvals: Approvals;
  readonly #terminalApprovals: Approvals;
  readonly #briefer: Briefer;
  readonly #scripts = new Set<AbortController>();
  readonly #closed = new AbortController();
  #sync: ChatSync | undefined;
  #turn: { stop: AbortController; ended: Promise<void>; holdsQueue?: boolean } | undefined;

  constructor(
    readonly state: ChatState,
    private readonly host: EngineHost,
    desk: ChangeDesk,
    scans: ScanDesk,
  ) {
    this.questions = new Questions(state);
    this.#approvals = new Approvals(desk, state, this.questions, host);
    this.#terminalApprovals = new Approvals(desk, state, this.questions, host, { fromTerminal: true });
    this.shell = new ChatShell(state, host, scans);
    this.tracer = new Tracer(state, host);
    this.#briefer = new Briefer(state.record.phoenix, host);
    this.followStore();
  }

  /** Where other engines use the host's store too, keeps in step with them. */
  followStore(): void {
    const sharing = this.host.store?.sharing;
    this.#sync?.close();
    this.#sync = sharing && new ChatSync(this, sharing);
  }

  /** Takes in what other engines have added. */
  async catchUp(): Promise<void> {
    await this.#sync?.catchUp();
  }

  /** Frees what an idle chat holds, before it is forgotten. */
  release(): void {
    this.#sync?.close();
    this.shell.close();
  }

  get isBusy(): boolean {
    return this.#turn !== undefined || this.#scripts.size > 0;
  }

  async whenIdle(): Promise<void> {
    while (this.#turn) await this.#turn.ended;
    await this.#sync?.settled;
  }

  async prepare(page: PageContext | undefined, tabId?: number): Promise<void> {
    this.host.warmUpBackend?.();
    const { model } = modelRouteOf(this.state, await this.host.preferences());
    if (page?.baseUrl === this.state.record.phoenix)
      this.#briefer.readAhead({ page, tabId, limit: pieceLimit(contextTokensOf(model)) });
  }

  async send(input: UserInput): Promise<void> {
    const { state } = this;
    checkInput(input, state.record.phoenix);
    const preferences = await this.host.preferences();
    await this.#sync?.settled;
    state.update({ draft: "" });
    const queued = this.#turn && { id: generateId(), input };
    const before = { position: state.messages.length, record: state.record };
    if (queued) state.update({ queue: [...state.record.queue, queued] });
    else this.#begin(input, preferences);
    // If this throws, the chat no longer holds the message, and the sender keeps it and shows why.
    await state.save().catch(async (error: unknown) => {
      if (toProblem(error).kind === "conflict") {
        await this.#sync?.settled;
        state.clearNotice();
        throw error;
      }
      // A server may have stored it all the same, and sending again would double it. The turn tells of the failure.
      if (this.#sync) return;
      await this.#takeBack(queued, before);
      throw error;
    });
  }

  async retry(): Promise<void> {
    const { state } = this;
    const preferences = await this.host.preferences();
    const last = state.messages.at(-1);
    if (this.#turn || !last) return;
    if (state.record.problem?.kind === "storage" && isFinalAnswer(last)) return this.#endTurn(undefined, preferences);
    const isAnswer = last.role === "assistant" && (last.metadata?.incomplete || !awaitsNextStep(last));
    const isAskedForSummary = last.metadata?.summary && !last.metadata.briefing && !state.record.problem;
    if (isAnswer || isAskedForSummary) state.dropLastMessage();
    else {
      // A call that was cut off may have written. A model that was not told would propose it again.
      const reopened = withCallsReopened(last, (call) => this.#canResume(call));
      if (!toolCallsOf(reopened).every(isAnswered)) state.setMessage(state.messages.length - 1, reopened);
    }
    this.#startTurn(preferences);
  }

  /** Ends the turn. The next queued message then starts, unless `holdQueue`. */
  async stop({ holdQueue = false } = {}): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    turn.holdsQueue = holdQueue;
    turn.stop.abort();
    await turn.ended;
  }

  /** Picks up a turn that its engine's end cut off: one that only waited goes on, any other offers a retry. */
  async recover(): Promise<void> {
    const { state } = this;
    const preferences = await this.host.preferences();
    state.update({ questions: [] });
    this.#interruptCalls((call) => !(clientTools[getToolName(call)]?.repeatable || this.#canResume(call)));
    const last = state.messages.at(-1);
    if (last && !toolCallsOf(last).every(isAnswered)) return this.#startTurn(preferences);

    const hadAnswered = last && isFinalAnswer(last);
    const problem: Problem = {
      kind: "interrupted",
      message: "Perch was closed during this turn. Retry to go on from the last step.",
    };
    state.update({ activity: "idle", problem: hadAnswered ? undefined : problem, unseen: true });
    await state.save();
  }

  async runScript(script: string, page: PageContext | undefined): Promise<ShellOutput> {
    if (page && page.baseUrl !== this.state.record.phoenix)
      throw new PerchError("invalid", "That page is of another Phoenix.");
    const stop = new AbortController();
    const { signal } = stop;
    this.#scripts.add(stop);
    try {
      const preferences = await this.host.preferences();
      const { changeIds, themedScans, ...output } = await this.shell.run(script, {
        page,
        preferences,
        approvals: this.#terminalApprovals,
        signal,
        ask: (items) => this.questions.ask(items, signal),
      });
      const report = await this.#terminalApprovals.settle(changeIds, signal);
      return report ? { ...output, stdout: `${output.stdout}${report}\n` } : output;
    } catch (error) {
      if (signal.aborted) return STOPPED_SCRIPT;
      throw error;
    } finally {
      this.#scripts.delete(stop);
    }
  }

  stopScripts(): void {
    for (const script of this.#scripts) script.abort();
  }

  /** Ends all of its work. */
  async close(): Promise<void> {
    this.#closed.abort();
    this.stopScripts();
    await this.stop({ holdQueue: true });
    await this.#sync?.settled;
    this.release();
  }

  /** For a message that could not be stored. Held in memory alone, it would be lost with the browser. */
  async #takeBack(
    queued: ChatRecord["queue"][number] | undefined,
    { position, record: { problem, title } }: { position: number; record: ChatRecord },
  ): Promise<void> {
    const { state } = this;
    if (queued && state.record.queue.includes(queued))
      return state.update({ queue: without(state.record.queue, queued) });
    await this.stop({ holdQueue: true });
    // A queued message has begun its own turn meanwhile.
    state.truncate(queued ? state.messages.findLastIndex(({ role }) => role === "user") : position);
    state.update({ problem, title });
  }

  #begin(input: UserInput, preferences: Preferences): void {
    const { state } = this;
    const { message, files, skill } = composeUserMessage(input, state.files, preferences.skills);
    state.append(message);
    state.editFiles(files);
    state.update({
      page: input.page,
      tabId: input.tabId,
      title: state.record.title || provisionalTitle(message),
      startedSkills: union(state.record.startedSkills, skill ? [skill.name] : []),
    });
    this.#startTurn(preferences);
  }

  #startTurn(preferences: Preferences): void {
    const stop = new AbortController();
    this.state.update({
      activity: "working",
      problem: undefined,
      traceProblem: undefined,
      updatedAt: nextUpdateTime(),
    });
    this.#turn = {
      stop,
      ended: this.#runTurn(preferences, stop.signal).then((problem) => this.#endTurn(problem, preferences)),
    };
  }

  async #runTurn(preferences: Preferences, signal: AbortSignal): Promise<Problem | undefined> {
    const { state, host, shell } = this;
    const budget = new TokenBudget(preferences.maxTurnTokens);
    const span = this.tracer.startTurn(preferences);
    try {
      await state.saveBehind();
      const turn = runTurn({
        mode: "chat",
        host,
        preferences,
        state,
        shell,
        budget,
        signal,
        span,
        briefer: this.#briefer,
        approvals: this.#approvals,
        ask: (items) => this.questions.ask(items, signal),
      });
      // The Worker starts while the model thinks.
      shell.warmUp();
      await turn;
      this.tracer.endTurn(span, "answered");
      void this.#nameChat(preferences);
      return undefined;
    } catch (error) {
      state.noteIfConflict(error);
      const problem = signal.aborted ? undefined : toProblem(error);
      this.tracer.endTurn(span, problem ?? "stopped");
      return problem;
    }
  }

  async #endTurn(problem: Problem | undefined, preferences: Preferences): Promise<void> {
    const { state } = this;
    const [next, ...queue] = state.record.queue;
    const startsNext = next && !problem && !this.#turn?.holdsQueue;
    this.#turn?.stop.abort();
    this.#turn = undefined;
    this.#interruptCalls();
    if (startsNext) {
      state.update({ queue });
      return this.#begin(next.input, preferences);
    }
    state.update({ activity: "idle", problem, updatedAt: nextUpdateTime(), unseen: !state.isWatched });
    await state.save().catch((error: unknown) => state.update({ problem: toProblem(error) }));
  }

  /** Whether a call of the last message has stored how to go on from where it was. */
  #canResume(call: ToolCall): boolean {
    const details = this.state.messages.at(-1)?.metadata?.details?.[call.toolCallId];
    return Boolean(details && clientTools[getToolName(call)]?.resume);
  }

  #interruptCalls(applies?: (call: ToolCall) => boolean): void {
    const { messages } = this.state;
    const last = messages.at(-1);
    if (last && !toolCallsOf(last).every(isAnswered))
      this.state.setMessage(messages.length - 1, withCallsInterrupted(last, applies));
  }

  async #nameChat(preferences: Preferences): Promise<void> {
    const { state } = this;
    const [question] = state.messages;
    const answer = state.messages.at(-1);
    const isFirstTurn =
      state.messages.findLastIndex((message) => message.role === "user" && !message.metadata?.summary) === 0;
    const isUnnamed = (): boolean => question !== undefined && state.record.title === provisionalTitle(question);
    if (state.record.temporary || !question || !answer || !isFirstTurn || !isUnnamed()) return;
    try {
      const route = modelRouteOf(state, preferences);
      const title = await writeTitle(question, answer, (prompt) =>
        askPlainly(this.host.backend, route, prompt, this.#closed.signal),
      );
      if (title && isUnnamed()) state.update({ title });
      await state.save();
    } catch {
      // The first message stays the title.
    }
  }
}
