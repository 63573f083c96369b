import { delay } from "es-toolkit";
import { z } from "zod";
import type { TabCall } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { clip } from "@/lib/text";
import { tolerantContextSchema } from "./context";
import { type EvaluatorForm, evaluatorFormSchema } from "./drafts/evaluator-form";
import { type Playground, playgroundSchema } from "./drafts/playground";
import { HOOKS } from "./driver/protocol";
import type { DriverFunctions } from "./driver/serve";

const POLL_MS = 100;
const PATIENCE_MS = 20_000;
const ERROR_EXCERPT_LENGTH = 300;

const stateSchema = z.object({
  url: z.url(),
  context: tolerantContextSchema,
  hooks: z.array(z.enum(HOOKS)),
  /** What leaving the page would lose. */
  unsaved: z.string().max(100).optional(),
});

export type PageState = z.infer<typeof stateSchema>;

type Name = keyof DriverFunctions;
type InputOf<Called extends Name> = Parameters<DriverFunctions[Called]>[0];

/** The page in a chat's tab. It can forge every answer, so each is validated. */
export class RemotePage {
  constructor(
    private readonly tab: TabCall | undefined,
    private readonly signal?: AbortSignal,
  ) {}

  async call<Called extends Name>(name: Called, input?: InputOf<Called>): Promise<unknown> {
    this.signal?.throwIfAborted();
    return (this.tab ?? refuse("This chat has no Phoenix tab. Send a message from beside one."))(name, input);
  }

  async read<Called extends Name, Value>(
    schema: z.ZodType<Value>,
    name: Called,
    input?: InputOf<Called>,
  ): Promise<Value> {
    const { data, error } = schema.safeParse(await this.call(name, input));
    if (!error) return data;
    return refuse(`Perch cannot read this version of the page: ${clip(z.prettifyError(error), ERROR_EXCERPT_LENGTH)}`);
  }

  state(): Promise<PageState> {
    return this.read(stateSchema, "readPage");
  }

  playground(): Promise<Playground> {
    return this.read(playgroundSchema, "readPlayground");
  }

  form(): Promise<EvaluatorForm> {
    return this.read(evaluatorFormSchema, "readForm");
  }
}

/** Reads until `holds`, or until patience ends, and resolves with the last reading either way. */
export async function settled<Value>(
  read: () => Promise<Value>,
  holds: (value: Value) => boolean,
  patienceMs = PATIENCE_MS,
): Promise<Value> {
  const end = Date.now() + patienceMs;
  for (;;) {
    const value = await read();
    if (holds(value) || Date.now() > end) return value;
    await delay(POLL_MS);
  }
}
