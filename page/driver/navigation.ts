import { readMounted } from "@/page/bridge/fibers";
import { findEvaluatorStore, findRouter, withKeys } from "@/page/bridge/hooks";
import { playgroundStore } from "./stores";
import { until } from "./until";

const MAX_ATTEMPTS = 3;

interface Router {
  navigate(to: string | number, options?: { replace: boolean }): Promise<void>;
  state: {
    location: { key: string; pathname: string };
    navigation: { state: string };
    errors: object | null;
    blockers: Map<string, { state: string; proceed(): void; reset(): void }>;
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

async function leaveFor(path: string, discard: boolean | undefined): Promise<void> {
  const from = router().state.location.key;
  await router().navigate(path);
  const blocker = [...router().state.blockers.values()].find(({ state }) => state === "blocked");
  if (blocker && !discard) {
    blocker.reset();
    throw new Error("The page has unsaved edits, so it stays open.");
  }
  blocker?.proceed();
  await until(`open ${path}`, () => router().state.location.key !== from && isShown());
}

/** Resolves once the new page shows. Only `discard` gets past Phoenix's own guard of a draft. */
export async function navigate({ path, discard }: { path: string; discard?: boolean }): Promise<void> {
  const from = router().state.location.pathname;
  const isThereAlready = from.includes(new URL(path, location.origin).pathname);
  // A page that rewrites its own address, as the playground does after a save, cancels a navigation under way.
  for (let attempt = 1; ; attempt++) {
    await leaveFor(path, discard);
    if (isThereAlready || router().state.location.pathname !== from) break;
    if (attempt === MAX_ATTEMPTS) throw new Error(`Phoenix stayed on its page instead of opening ${path}.`);
  }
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
