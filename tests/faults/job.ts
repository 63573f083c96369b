import { remove } from "es-toolkit";
import type { Fault, ProxiedRequest } from "@/tests/support/proxy";
import { callBash, Gate, type Reply } from "@/tests/support/scripted-model";
import { isProviderFault, PROVIDER_FAULTS } from "./faults";
import type { Injector } from "./injector";
import type { JobPlan, Moment, PlannedFault } from "./plan";
import type { Target } from "./writes";

export const REFUSAL = "Not this one.";
const MAX_ATTEMPTS = 20;

/** Plays the model for one message, and strikes that message's faults as its turn reaches their moments. */
export class Job {
  /** The texts of the cards that the user accepted. */
  readonly approved = new Set<string>();
  readonly message: string;
  readonly answer: string;
  readonly #due: PlannedFault[];
  /** What a provider's fault does to the next requests. */
  #spoiled: Reply[] = [];
  #attempts = 0;

  constructor(
    readonly name: string,
    readonly plan: JobPlan,
    readonly target: Target,
    private readonly injector: Injector,
  ) {
    this.message = `Do ${name}.`;
    this.answer = `That is all that there is to say about ${name}.`;
    this.#due = [...plan.faults];
  }

  /** The texts of this job's writes that are in `data`. Each proposal has its own. */
  textsIn(data: unknown): string[] {
    return JSON.stringify(data).match(new RegExp(`${this.name} attempt \\d+`, "g")) ?? [];
  }

  async reach(moment: Moment): Promise<void> {
    const outages = remove(this.#due, (fault) => fault.moment === moment && !isProviderFault(fault.kind));
    for (const outage of outages) await this.injector.strike(this.name, outage);
  }

  /** It believes what it is told: unless a result says that something was or may have been written, it proposes again. */
  async reply(results: string[]): Promise<Reply> {
    const isSettled = results.some((result) => /^(Applied|Cut off)/m.test(result) || result.includes(REFUSAL));
    if (!isSettled && results.length > 0) await this.injector.betweenOutages();
    const moment = isSettled ? "streaming the answer" : "streaming a call";
    const reply = isSettled ? { text: this.answer } : this.#propose();
    const spoiled = this.#spoil(moment);
    if (spoiled) return { ...reply, ...spoiled };
    const midway = new Gate();
    void midway.reached.then(() => this.reach(moment)).then(midway.release);
    return { ...reply, holdMidway: midway };
  }

  async intercept({ body, hasHungUp }: ProxiedRequest): Promise<Fault | undefined> {
    if (this.textsIn(body).length === 0) {
      if (body.includes(`step: \\"${this.name}`)) await this.reach("in a shell step");
      return undefined;
    }
    await this.reach("write sent");
    // No real request takes as long to arrive as this one has been held.
    return hasHungUp() ? "down" : { beforeAnswer: () => this.reach("write unanswered") };
  }

  #propose(): Reply {
    if (++this.#attempts > MAX_ATTEMPTS) return { error: { status: 400, message: "No proposal gets through." } };
    const payload = JSON.stringify(this.target.payloadFor(`${this.name} attempt ${this.#attempts}`));
    const query = `phoenix-gql '{ projectCount } # step: "${this.name}"'`;
    return { ...callBash(`${query} && propose ${this.plan.write} '${payload}'`), text: "I will look, then write." };
  }

  #spoil(moment: Moment): Reply | undefined {
    const fault = this.#due.find((due) => due.moment === moment && isProviderFault(due.kind));
    if (this.#spoiled.length === 0 && fault && isProviderFault(fault.kind)) {
      remove(this.#due, (due) => due === fault);
      this.#spoiled = Array(fault.severity).fill(PROVIDER_FAULTS[fault.kind]);
      this.injector.struck.push({ kind: fault.kind, moment, job: this.name });
    }
    return this.#spoiled.pop();
  }
}
