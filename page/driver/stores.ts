import { readMounted } from "@/page/bridge/fibers";
import { findPlaygroundStores, type Store, storesWithKeys } from "@/page/bridge/hooks";
import type { Instance, Message, Tool } from "@/page/drafts/playground";

export interface StoredModel {
  provider: string;
  modelName: string | null;
  customProvider?: Instance["customProvider"];
  invocationParameters: Instance["parameters"];
  responseFormat?: Instance["responseFormat"];
}

export interface StoredInstance {
  id: number;
  model: StoredModel;
  template: { messageIds?: number[] };
  tools: (Tool & { id: number; editorType: string })[];
  toolChoice?: Instance["toolChoice"];
  prompt?: Instance["prompt"];
  activeRunId: number | null;
  experiment?: { id: string } | null;
  repetitions: Record<number, object | undefined>;
}

interface PlaygroundState {
  instances: StoredInstance[];
  allInstanceMessages: Record<number, Message & { id: number }>;
  dirtyInstances: Record<number, boolean>;
  templateFormat: string;
  repetitions: number;
  input: { variablesValueCache?: Record<string, string> };
  datasetId: string | null;
  stateByDatasetId: Record<string, { templateVariablesPath?: string | null; appendedMessagesPath?: string | null }>;
  setTemplateVariablesPath(change: { datasetId: string; templateVariablesPath: string | null }): void;
  setAppendedMessagesPath(change: { datasetId: string; path: string | null }): void;
  addInstance(): void;
  updateInstance(change: { instanceId: number; patch: Partial<StoredInstance>; dirty: boolean | null }): void;
  updateProvider(change: { instanceId: number; provider: string; modelConfigByProvider: object }): void;
  updateModel(change: { instanceId: number; patch: Partial<StoredModel> }): void;
  setDatasetId(id: string | null): void;
  setRecordExperiments(record: boolean): void;
  setNextExperimentScaffold(scaffold: object): void;
  runPlaygroundInstances(): void;
}

export type PlaygroundStore = Store<PlaygroundState> & { setState(change: Partial<PlaygroundState>): void };

const playgroundStores = (): PlaygroundStore[] => findPlaygroundStores(readMounted()) as unknown as PlaygroundStore[];
const isPlayground = (): boolean => /\/playground(\/|$)/.test(location.pathname);

export const playgroundStore = (): PlaygroundStore | undefined => (isPlayground() ? playgroundStores()[0] : undefined);

/** The LLM evaluator form keeps its judge in a playground store of its own. */
export const judgeStore = (): PlaygroundStore | undefined => playgroundStores()[isPlayground() ? 1 : 0];

export function stateWith<State>(key: keyof State & string): State | undefined {
  return storesWithKeys<State>(readMounted(), key)[0]?.getState();
}
