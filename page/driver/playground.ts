import { isEqual } from "es-toolkit";
import type { Playground } from "@/page/drafts/playground";
import { readInstances, writeInstances } from "./instances";
import { navigate } from "./navigation";
import { assistant, findOperation, operate } from "./operations";
import { type PlaygroundStore, playgroundStore } from "./stores";
import { until } from "./until";

function store(): PlaygroundStore {
  const found = playgroundStore();
  if (!found) throw new Error("The playground is no longer open.");
  return found;
}

export function readPlayground(): Playground {
  const { templateFormat, repetitions, input, datasetId, stateByDatasetId } = store().getState();
  const query = new URLSearchParams(location.search);
  const id = query.get("datasetId") ?? (query.has("experimentId") ? datasetId : null);
  const { templateVariablesPath = "input", appendedMessagesPath } = stateByDatasetId[id ?? ""] ?? {};
  const paths = { variablesPath: templateVariablesPath ?? "", messagesPath: appendedMessagesPath ?? "" };
  return {
    templateFormat,
    repetitions,
    instances: readInstances(store()),
    variables: input.variablesValueCache ?? {},
    dataset: id ? { id, splitIds: query.getAll("splitId"), ...paths } : null,
  };
}

async function writeDataset(dataset: Playground["dataset"]): Promise<void> {
  const state = store().getState();
  state.setDatasetId(dataset?.id ?? null);
  if (dataset) {
    state.setTemplateVariablesPath({ datasetId: dataset.id, templateVariablesPath: dataset.variablesPath || null });
    state.setAppendedMessagesPath({ datasetId: dataset.id, path: dataset.messagesPath || null });
  }
  const query = new URLSearchParams(location.search);
  for (const name of ["datasetId", "splitId", "exampleId"]) query.delete(name);
  if (dataset) query.set("datasetId", dataset.id);
  for (const id of dataset?.splitIds ?? []) query.append("splitId", id);
  await navigate({ path: `?${query}` });
  if (dataset && assistant()) await until("load the dataset", () => findOperation("select"));
}

export async function writePlayground(change: Partial<Playground>): Promise<Playground> {
  const { templateFormat, repetitions, variables, instances, dataset } = { ...readPlayground(), ...change };
  const { input } = store().getState();
  if (!isEqual(dataset, readPlayground().dataset)) await writeDataset(dataset);
  store().setState({ templateFormat, repetitions, input: { ...input, variablesValueCache: variables } });
  await writeInstances(store(), instances);
  return readPlayground();
}

/** The loaded dataset's evaluators. */
export function readEvaluators(): { id: string; name: string; isApplied: boolean }[] {
  return Object.values(assistant()?.mountedContexts ?? {})
    .flatMap(({ evaluators }) => evaluators ?? [])
    .map(({ datasetEvaluatorId: id, name, isApplied }) => ({ id, name, isApplied }));
}

export async function selectEvaluators({ ids }: { ids: string[] }): Promise<void> {
  const isApplied = (): boolean => readEvaluators().every(({ id, isApplied }) => isApplied === ids.includes(id));
  await until("list the evaluators", () => ids.every((wanted) => readEvaluators().some(({ id }) => id === wanted)));
  if (!isApplied()) await operate("select", { datasetEvaluatorIds: ids });
  await until("select the evaluators", isApplied);
}

export function startRun({ experiment }: { experiment?: object }): void {
  const state = store().getState();
  if (experiment) {
    state.setRecordExperiments(true);
    state.setNextExperimentScaffold(experiment);
  }
  store().setState({ instances: state.instances.map((instance) => ({ ...instance, experiment: null })) });
  state.runPlaygroundInstances();
}

export function readRuns(): object[] {
  return store()
    .getState()
    .instances.map(({ id, activeRunId, experiment, repetitions }) => ({
      id,
      isRunning: activeRunId != null,
      experimentId: experiment?.id,
      repetitions: Object.values(repetitions).filter(Boolean),
    }));
}
