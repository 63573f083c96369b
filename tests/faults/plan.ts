import { range } from "es-toolkit";
import type { Dice } from "@/scripts/samples/dice";
import { type FaultKind, isProviderFault } from "./faults";
import { WRITE_KINDS, type WriteKind } from "./writes";

const MODEL_MOMENTS = ["streaming a call", "streaming the answer"] as const;
const MOMENTS_WITHOUT_WRITE = ["sending", "in a shell step", "card waiting", ...MODEL_MOMENTS] as const;
const MOMENTS = [...MOMENTS_WITHOUT_WRITE, "write sent", "write unanswered"] as const;
export type Moment = (typeof MOMENTS)[number];

const FAULTS_PER_CHAT = 5;
const JOBS_PER_CHAT = 2;

export interface PlannedFault {
  kind: FaultKind;
  moment: Moment;
  /** From 1 to 3: how long an outage lasts, or how many requests in a row a provider fails. */
  severity: number;
}

/** One message, for which the model queries Phoenix, proposes a write, and reports what became of it. */
export interface JobPlan {
  write: WriteKind;
  accepts: boolean;
  /** It is sent while the one before is still at work. */
  queued: boolean;
  faults: PlannedFault[];
}

/** Deals these faults out over chats that run side by side. */
export function planChats(dice: Dice, kinds: readonly FaultKind[]): JobPlan[][] {
  const chats = range(Math.ceil(kinds.length / FAULTS_PER_CHAT)).map(() =>
    range(JOBS_PER_CHAT).map(
      (): JobPlan => ({
        write: dice.pick(WRITE_KINDS),
        accepts: dice.between(1, 5) > 1,
        queued: dice.pick([true, false]),
        faults: [],
      }),
    ),
  );
  for (const kind of kinds) {
    const job = dice.pick(chats.flat());
    const moments = isProviderFault(kind) ? MODEL_MOMENTS : job.accepts ? MOMENTS : MOMENTS_WITHOUT_WRITE;
    job.faults.push({ kind, moment: dice.pick<Moment>(moments), severity: dice.between(1, 3) });
  }
  return chats;
}
