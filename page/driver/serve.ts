import { readMounted } from "@/page/bridge/fibers";
import { findRouter } from "@/page/bridge/hooks";
import { readContext } from "@/page/bridge/read-context";
import { detectPhoenix } from "@/page/detect";
import { closeForm, openForm, openFormKind, readForm, testForm, writeForm } from "./evaluator-form";
import { highlight } from "./highlight";
import { findUnsaved, followLink, navigate, setFilter } from "./navigation";
import { assistant, findOperation } from "./operations";
import { readEvaluators, readPlayground, readRuns, selectEvaluators, startRun, writePlayground } from "./playground";
import { DRIVER_KEY, HOOKS, type Hook } from "./protocol";
import { refresh } from "./refresh";
import { playgroundStore } from "./stores";

const PLAYGROUND_FUNCTIONS = [
  "addInstance",
  "updateInstance",
  "updateModel",
  "updateProvider",
  "runPlaygroundInstances",
];

const PROBES: Record<Hook, () => unknown> = {
  router: () => findRouter(readMounted()),
  playground: () => PLAYGROUND_FUNCTIONS.every((name) => name in (playgroundStore()?.getState() ?? {})),
  operations: assistant,
  "evaluator-form": openFormKind,
  "evaluator-tester": () => findOperation("llm.test") ?? findOperation("code.test"),
};

const readPage = (_input: unknown, baseUrl: string): object => ({
  url: location.href,
  context: readContext(baseUrl, location.href, readMounted()),
  hooks: HOOKS.filter((hook) => PROBES[hook]()),
  unsaved: findUnsaved(),
});

const functions = {
  readPage,
  navigate,
  followLink,
  setFilter,
  refresh,
  highlight,
  readPlayground,
  writePlayground,
  readEvaluators,
  selectEvaluators,
  startRun,
  readRuns,
  openForm,
  readForm,
  writeForm,
  testForm,
  closeForm,
};

export type DriverFunctions = typeof functions;

/** JSON text both ways, since the browser's own copying drops nulls and reorders keys. */
async function answer(request: string): Promise<string> {
  const { baseUrl, name, input } = JSON.parse(request) as {
    baseUrl: string;
    name: keyof DriverFunctions;
    input: never;
  };
  try {
    if (detectPhoenix() !== baseUrl) throw new Error(`This chat's tab no longer shows the Phoenix at ${baseUrl}.`);
    return JSON.stringify({ result: await functions[name](input, baseUrl) });
  } catch (error) {
    return JSON.stringify({ error: error instanceof Error ? error.message : String(error) });
  }
}

/** In the page's own world, from its first use on. It can do nothing that the page could not do itself. */
export function serveDriver(): void {
  Reflect.set(window, DRIVER_KEY, answer);
}
