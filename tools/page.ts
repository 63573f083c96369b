import { z } from "zod";
import type { ClientTool } from "./tool";

const inputSchema = z.object({
  actions: z.array(z.object({ name: z.string(), input: z.looseObject({}).optional() })).min(1),
});

export type PageInput = z.infer<typeof inputSchema>;

export interface PageDetails {
  /** The changes that the actions have staged, and what was done before the last of them. */
  staged: { changeIds: string[]; output: string };
}

export const page: ClientTool<PageInput, PageDetails> = {
  description:
    "Runs actions from <page_actions> in the user's Phoenix tab, in order, and returns the page as read back. " +
    "The user approves each edit and run on its card.",
  inputSchema,
  run: ({ actions }, context) => context.actOnPage(actions, (staged) => context.showDetails({ staged })),
  async resume({ staged: { changeIds, output } }, context) {
    const decision = await context.settleChanges(changeIds.slice(-1));
    return `${output}\n${decision}\nPerch restarted here, so later actions may not have run. Read the page.`.trim();
  },
};
