import { Mutex, noop, omit } from "es-toolkit";
import { z } from "zod";
import { checkAllowed } from "@/agent/policy";
import type { ChatState } from "@/chat/chat-state";
import { rulesOf } from "@/chat/governed-host";
import type { EngineHost, Preferences } from "@/chat/host";
import { textOf } from "@/chat/messages";
import { nextUpdateTime } from "@/chat/record";
import type { Rating } from "@/chat/types";
import { unlessAborted } from "@/lib/abort";
import { PerchError, type Problem, toProblem } from "@/lib/problem";
import { PhoenixClient } from "@/phoenix/client";
import { valueAttributes } from "./attributes";
import { type SendSpans, sendToCollector, sendToPhoenix } from "./destinations";
import { annotateTrace, removeAnnotation } from "./feedback";
import { finishInBatches } from "./finish";
import { randomId, Span } from "./span";

const REQUEST_TIMEOUT_MS = 30_000;
/** How long a closing engine waits for traces that are on their way. */
const CLOSING_GRACE_MS = 10_000;

const viewerSchema = z.object({ viewer: z.object({ email: z.string().nullable() }).nullable() });

/** Traces one chat's turns. Each is sent once it has ended, and nothing waits for that but `flush` and `rate`. */
export class Tracer {
  readonly #sending = new Set<Promise<void>>();
  readonly #closed = new AbortController();
  readonly #rating = new Mutex();

  constructor(
    private readonly state: ChatState,
    private readonly host: EngineHost,
  ) {}

  get isBusy(): boolean {
    return this.#sending.size > 0 || this.#rating.isLocked;
  }

  /** The root span of a turn, if it is to be traced. */
  startTurn({ tracing: preferences }: Preferences): Span | undefined {
    const { record, messages } = this.state;
    if (record.temporary || !(preferences?.record || preferences?.exportTo)) return undefined;
    const question = messages.findLast(({ role, metadata }) => role === "user" && !metadata?.summary);
    return new Span({ id: randomId(16), preferences }, "AGENT", "Perch", () =>
      valueAttributes("input", question && textOf(question)),
    );
  }

  endTurn(root: Span | undefined, ending: Problem | "answered" | "stopped"): void {
    const problem = typeof ending === "string" ? undefined : ending;
    // A turn that was not allowed to run leaves no record either.
    if (!root || problem?.kind === "consent-needed" || problem?.kind === "forbidden") return;
    const last = this.state.messages.at(-1);
    const isReply = last && (last.role === "assistant" || last.metadata?.summary);
    if (ending !== "stopped")
      root.end(() => valueAttributes("output", isReply ? textOf(last) : undefined), problem?.message);

    const sending = this.#send(root, nextUpdateTime())
      .catch((error: unknown) => [`The trace was not sent. ${toProblem(error).message}`])
      .then(async (failures) => {
        if (failures.length === 0) return;
        this.state.update({ traceProblem: failures.join("\n") });
        await this.state.save().catch(noop);
      })
      .finally(() => this.#sending.delete(sending));
    this.#sending.add(sending);
  }

  /** Resolves once every trace has arrived or been reported. */
  async flush(): Promise<void> {
    const timer = setTimeout(() => this.#closed.abort(), CLOSING_GRACE_MS);
    await Promise.all(this.#sending);
    clearTimeout(timer);
  }

  /** `null` takes a rating back. */
  async rate(messageId: string, rating: Rating | null): Promise<void> {
    const { state, host } = this;
    const traceId = state.messages.find(({ id }) => id === messageId)?.metadata?.traceId;
    if (!traceId) throw new PerchError("invalid", "That answer was not recorded in Phoenix, so it cannot be rated.");
    await this.#rating.acquire();
    try {
      checkAllowed(await rulesOf(host), "recording");
      const phoenix = new PhoenixClient(host.phoenix(state.record.phoenix));
      const earlier = state.record.ratings?.[traceId];
      if (rating) await annotateTrace(phoenix, traceId, rating);
      else if (earlier) await removeAnnotation(phoenix, traceId, earlier);
      state.update({
        ratings: { ...omit(state.record.ratings ?? {}, [traceId]), ...(rating && { [traceId]: rating }) },
      });
      await state.save();
    } finally {
      this.#rating.release();
    }
  }

  /** Sends what was allowed when the turn began and still is. Resolves with a sentence for each failure. */
  async #send(root: Span, turnEndedAt: number): Promise<string[]> {
    const { host, state } = this;
    const before = root.trace.preferences;
    const { tracing: now } = await host.preferences();
    const collector = before.exportTo && now?.exportTo;
    const records = before.record && now?.record;
    if (!now || !(records || collector)) return [];

    const connection = host.phoenix(state.record.phoenix);
    const email = before.attachEmail && now.attachEmail ? await this.#readEmail() : undefined;
    const finishing = {
      turnEndedAt,
      shared: { "session.id": state.record.id, "user.id": email },
      secrets: (await host.secrets?.()) ?? [],
    };
    const deliver = async (send: SendSpans, failure: string): Promise<string[]> => {
      try {
        for (const batch of finishInBatches(root, finishing)) await this.#inTime((signal) => send(batch, signal));
        return [];
      } catch (error) {
        return [`${failure} ${toProblem(error).message}`];
      }
    };
    const failures = await Promise.all([
      records ? deliver(sendToPhoenix(connection, now.project), "The trace was not recorded.") : [],
      collector ? deliver(sendToCollector(collector, now.project), "The trace was not exported.") : [],
    ]);
    return failures.flat();
  }

  /** A Phoenix without login has none, and a trace is worth sending without it. */
  #readEmail(): Promise<string | undefined> {
    const connection = this.host.phoenix(this.state.record.phoenix);
    return this.#inTime((signal) =>
      new PhoenixClient(connection, signal).graphql(viewerSchema, "{ viewer { email } }"),
    ).then(
      ({ viewer }) => viewer?.email ?? undefined,
      () => undefined,
    );
  }

  #inTime<Result>(request: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const signal = AbortSignal.any([this.#closed.signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]);
    return unlessAborted(request(signal), signal).catch((error: unknown) => {
      throw signal.aborted ? new PerchError("disconnected", "No answer came in time.") : error;
    });
  }
}
