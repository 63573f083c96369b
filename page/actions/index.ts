import { z } from "zod";
import type { PageState } from "@/page/remote-page";
import { defineAction, type PageAction } from "./action";
import { evaluatorActions } from "./evaluator-form";
import { navigationActions } from "./navigation";
import { playgroundActions } from "./playground";
import { projectActions } from "./project";

const read = defineAction({
  usage: "{}: all of the page's state, with drafts, parameters and outputs",
  schema: z.strictObject({}),
  isOffered: () => true,
  run: async () => undefined,
});

const ACTIONS = Object.entries({
  read,
  ...navigationActions,
  ...projectActions,
  ...playgroundActions,
  ...evaluatorActions,
});

/** Only those that can succeed on this page, and on this version of Phoenix. */
export function offeredActions(state: PageState): Map<string, PageAction> {
  return new Map(ACTIONS.filter(([, action]) => action.isOffered(state)));
}

export function listActions(state: PageState): string {
  return [...offeredActions(state)].map(([name, { usage }]) => `${name} ${usage}`).join("\n");
}
