import { noop } from "es-toolkit";
import { readMounted } from "@/page/bridge/fibers";
import { findEvaluatorStore, findRouter, withKeys } from "@/page/bridge/hooks";
import { playgroundStore } from "./stores";
import { until } from "./until";

const MAX_ATTEMPTS = 3;

interface Guard {
  state: string;
  proceed(): void;
  reset(): void;
}

interface Router {
  navigate(to: string | number, options?: { replace: boolean }): Promise<void>;
  state: {
    location: { key: string; pathname: string };
    historyAction: string;
    navigation: { state: string };
    errors: object | null;
    blockers: Map<string, Guard>;
  };
}

const router = (): Router => findRouter(readMounted()) as unknown as Router;

/** What leaving the page would lose. */
export function findUnsaved(): string | undefined {
  if (findEvaluatorStore(readMounted())) return "the open evaluator form";
  const playground = playgroundStore()?.getState();
  if (playground?.instances.some(({ activeRunId }) => activeRunId != null)) return "the playground's run";
  if (Object.values(playground?.dirtyInstances ?? {}).some(Boolean)) return "the edits in the playground";
  const fields = document.querySelectorAll<HTMLInputElement>("[role=dialog] form :is(input[type=text], textarea)");
  return [...fields].some(({ value }) => value) ? "the open form" : undefined;
}

function isShown(): boolean {
  const { location, navigation } = router().state;
  const [shown] = withKeys<{ location: { key: string }; navigationType: string }>(
    readMounted().contexts,
    "location",
    "navigationType",
  );
  return navigation.state === "idle" && (shown?.location.key ?? location.key) === location.key;
}

/** Answers Phoenix's own guard of a draft, and says whether the page is being left. */
type OnGuard = (guard: Guard) => boolean;

/** Resolves once the new page shows, or the guard has kept the old one. */
async function leaveFor(path: string, onGuard: OnGuard): Promise<void> {
  const { pathname } = router().state.location;
  // A page that rewrites its own address, as the playground does after a save, cancels a navigation under way.
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { key } = router().state.location;
    await router().navigate(path);
    const { blockers, historyAction, location } = router().state;
    const guard = [...blockers.values()].find(({ state }) => state === "blocked");
    if (guard && !onGuard(guard)) return;
    const isWithinPage = location.key !== key && historyAction === "PUSH" && location.pathname === pathname;
    await until(`open ${path}`, () => router().state.location.key !== key && isShown());
    const isThereAlready = isWithinPage || pathname.includes(new URL(path, origin).pathname);
    if (isThereAlready || router().state.location.pathname !== pathname) return;
  }
  throw new Error(`Phoenix stayed on its page instead of opening ${path}.`);
}

/** As one of Phoenix's own links would: its guard of a draft asks the user. */
export function followLink({ path }: { path: string }, baseUrl: string): void {
  if (findRouter(readMounted())) leaveFor(path, () => false).catch(noop);
  else location.assign(baseUrl + path);
}

/** Resolves once the new page shows. Only `discard` gets past the guard. */
export async function navigate({ path, discard }: { path: string; discard?: boolean }): Promise<void> {
  await leaveFor(path, (guard) => {
    if (!discard) {
      guard.reset();
      throw new Error("The page has unsaved edits, so it stays open.");
    }
    guard.proceed();
    return true;
  });
  if (!router().state.errors) return;
  await router().navigate(-1);
  await until("go back", () => !router().state.errors && isShown());
  throw new Error(`Phoenix has no page at ${path}.`);
}

/** Phoenix 20.3 keeps the trace and session filters out of the address. */
export function setFilter({ condition }: { condition: string }): void {
  const [filter] = withKeys<{ setFilterCondition(text: string): void }>(readMounted().contexts, "setFilterCondition");
  filter?.setFilterCondition(condition);
}
