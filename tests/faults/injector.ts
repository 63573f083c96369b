import { delay, Mutex } from "es-toolkit";
import { type FaultKind, OUTAGES } from "./faults";
import type { Moment, PlannedFault } from "./plan";
import type { Stage } from "./stage";

const OUTAGE_MS_PER_SEVERITY = 200;

/** Strikes one outage at a time, while every other chat is wherever it happens to be. */
export class Injector {
  readonly struck: { kind: FaultKind; moment: Moment; job: string }[] = [];
  /** Rejects if the stage could not be broken or mended. */
  readonly failed: Promise<never>;
  readonly #fail: (error: unknown) => void;
  readonly #turn = new Mutex();

  constructor(private readonly stage: Stage) {
    ({ promise: this.failed, reject: this.#fail } = Promise.withResolvers<never>());
  }

  /** Resolves once it has struck, which is before it is mended. */
  strike(job: string, { kind, moment, severity }: PlannedFault): Promise<void> {
    return new Promise((struck) => {
      void this.betweenOutages(async () => {
        const mend = await OUTAGES[kind as keyof typeof OUTAGES](this.stage);
        this.struck.push({ kind, moment, job });
        struck();
        if (!mend) return;
        await delay(severity * OUTAGE_MS_PER_SEVERITY);
        await mend();
      });
    });
  }

  async betweenOutages(task?: () => Promise<void>): Promise<void> {
    await this.#turn.acquire();
    await task?.().catch(this.#fail);
    this.#turn.release();
  }
}
