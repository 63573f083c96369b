import type { Locator, Page } from "@playwright/test";
import { changeCard } from "./cards";
import { ask, expect } from "./playwright";
import { callTool, type Reply, type ScriptedModel } from "./scripted-model";

export type Action = [name: string, input?: object];

export const callPage = (...actions: Action[]): Reply =>
  callTool("page", { actions: actions.map(([name, input]) => ({ name, input })) });

/** Has the model make one call in a turn of its own, while the user does `meanwhile`. Resolves with its result. */
export async function playCall(
  { panel, model }: { panel: Page; model: ScriptedModel },
  call: Reply,
  meanwhile?: () => Promise<unknown>,
): Promise<string> {
  const index = model.requests.length + 1;
  model.queue(call, `Step ${index} is over.`);
  await ask(panel, "Go on");
  const resultOf = (): string | undefined => model.requests[index]?.lastText;
  // A call that fails early shows no card, and its result says why.
  await meanwhile?.().catch((error) =>
    Promise.reject(
      new Error(`${error}
The result: ${resultOf()}`),
    ),
  );
  await expect(panel.getByText(`Step ${index} is over.`)).toBeVisible({ timeout: 45_000 });
  return resultOf() ?? "";
}

/** Of the cards with this title, the one that is not decided yet. */
export function waitingCard(panel: Page, title: string): Locator {
  return changeCard(panel, title).filter({ has: panel.getByRole("button", { name: "Accept", exact: true }) });
}
