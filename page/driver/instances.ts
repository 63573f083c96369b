import { delay, isEqual, omit } from "es-toolkit";
import type { Instance, Message } from "@/page/drafts/playground";
import { type PlaygroundStore, type StoredInstance, type StoredModel, stateWith } from "./stores";

/** Far above Phoenix's own counters. An editor keeps its text until its id changes, so what is edited gets a new one. */
let lastId = Date.now();

/** A model's address and headers can hold secrets, so they stay in the page. Undo finds them here. */
const replacedModels = new Map<string, StoredModel>();

function toDraft(instance: StoredInstance, messages: Message[], dirty: boolean): Instance {
  const { id, model, tools, toolChoice, prompt } = instance;
  return {
    id,
    dirty,
    prompt: prompt ?? null,
    provider: model.provider,
    customProvider: model.customProvider ?? null,
    model: model.modelName ?? "",
    parameters: model.invocationParameters,
    responseFormat: model.responseFormat ?? null,
    toolChoice: (tools.length > 0 && toolChoice) || null,
    tools: tools.map((tool) => omit(tool, ["id", "editorType"])),
    messages: messages.map(({ role, content, toolCalls, toolCallId }) => ({
      role,
      content: content ?? "",
      ...(toolCalls?.length && { toolCalls }),
      ...(toolCallId && { toolCallId }),
    })),
  };
}

export function readInstances(store: PlaygroundStore): Instance[] {
  const { instances, allInstanceMessages, dirtyInstances } = store.getState();
  return instances.map((instance) => {
    const messages = (instance.template.messageIds ?? []).flatMap((id) => allInstanceMessages[id] ?? []);
    return toDraft(instance, messages, dirtyInstances[instance.id] ?? false);
  });
}

/** Fills the instance with this id. */
async function writeInstance(store: PlaygroundStore, instanceId: number, draft: Instance): Promise<void> {
  const { updateInstance, updateModel, updateProvider } = store.getState();
  const stored = (): StoredInstance => store.getState().instances.find(({ id }) => id === instanceId) as StoredInstance;
  const patch = (change: Partial<StoredInstance>): void => updateInstance({ instanceId, patch: change, dirty: null });
  const before = readInstances(store).find(({ id }) => id === instanceId);
  const { provider, customProvider, responseFormat, parameters: invocationParameters } = draft;

  if (provider !== before?.provider) {
    const modelConfigByProvider = stateWith<{ modelConfigByProvider: object }>("modelConfigByProvider");
    updateProvider({ instanceId, provider, modelConfigByProvider: modelConfigByProvider?.modelConfigByProvider ?? {} });
  }
  if (!isEqual(responseFormat, before?.responseFormat)) {
    // Its editor reads the store only when it mounts.
    updateModel({ instanceId, patch: { responseFormat: null } });
    await delay(0);
  }
  patch({ model: { ...(replacedModels.get(`${instanceId} ${provider}`) ?? stored().model), invocationParameters } });
  // This also has Phoenix drop the parameters that the provider lacks.
  updateModel({ instanceId, patch: { modelName: draft.model, customProvider, responseFormat } });

  const { template } = stored();
  const messages = draft.messages.map((message, index) => {
    const keptId = isEqual(message, before?.messages[index]) ? template.messageIds?.[index] : undefined;
    return { ...message, id: keptId ?? ++lastId };
  });
  const written = Object.fromEntries(messages.map((message) => [message.id, message]));
  store.setState({ allInstanceMessages: { ...store.getState().allInstanceMessages, ...written } });
  updateInstance({
    instanceId,
    dirty: draft.dirty,
    patch: {
      prompt: draft.prompt,
      toolChoice: draft.toolChoice ?? { type: "ZERO_OR_MORE" },
      tools: draft.tools.map((tool) => ({ ...tool, id: ++lastId, editorType: "json" })),
      template: { ...template, messageIds: messages.map(({ id }) => id) },
    },
  });
}

/** Makes the store hold these instances, in this order. One with no id is new. */
export async function writeInstances(store: PlaygroundStore, drafts: Instance[]): Promise<void> {
  const before = readInstances(store);
  for (const { id, model } of store.getState().instances) replacedModels.set(`${id} ${model.provider}`, model);
  const ids: number[] = [];
  for (const draft of drafts) {
    const existing = before.find(({ id }) => id === draft.id);
    if (!existing) store.getState().addInstance();
    const addedId = existing ? undefined : store.getState().instances.at(-1)?.id;
    const id = draft.id ?? addedId ?? Number.NaN;
    // A removed instance comes back under its old id.
    if (addedId !== undefined) store.getState().updateInstance({ instanceId: addedId, patch: { id }, dirty: null });
    if (!isEqual(existing, draft)) await writeInstance(store, id, draft);
    ids.push(id);
  }
  const { instances, dirtyInstances } = store.getState();
  store.setState({
    instances: ids.flatMap((id) => instances.filter((instance) => instance.id === id)),
    dirtyInstances: Object.fromEntries(ids.map((id) => [id, dirtyInstances[id] ?? false])),
  });
}
