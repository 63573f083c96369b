import type { z } from "zod";
import type { Change } from "@/changes/change";
import type { PageState, RemotePage } from "@/page/remote-page";
import type { PhoenixClient } from "@/phoenix/client";

export interface ActionContext {
  page: RemotePage;
  phoenix: PhoenixClient;
  /** The page just before this action. */
  state: PageState;
  /** Stages a change and waits for the user's decision. Throws unless it was applied. */
  propose(kind: string, payload: object): Promise<Change>;
  /** Whether the user says `yes` to this. */
  confirm(question: string, yes: string, no: string): Promise<boolean>;
  /** Writes fields to fit the result. */
  format(fields: Record<string, unknown>): string;
}

export interface PageAction<Input = unknown> {
  /** Its input and what it does, in one line for the model. */
  usage: string;
  schema: z.ZodType<Input>;
  /** It changes, runs or saves a draft, so the draft must still be what the model has read. */
  usesDraft?: boolean;
  isOffered(state: PageState): boolean;
  /** Resolves with what the page's state will not tell. */
  run(input: Input, context: ActionContext): Promise<string | undefined>;
}

export function defineAction<Input>(action: PageAction<Input>): PageAction {
  return action as PageAction;
}
