import { delay } from "es-toolkit";
import { listFibers, readMounted } from "@/page/bridge/fibers";
import { findEvaluatorStore, withKeys } from "@/page/bridge/hooks";
import type { Instance } from "@/page/drafts/playground";
import type { Mapping } from "@/phoenix/evaluators";
import { readInstances, writeInstances } from "./instances";
import { findOperation, operate } from "./operations";
import { judgeStore, stateWith } from "./stores";
import { until } from "./until";

type Kind = "llm" | "code";

/** Time for the form to show a field for each new variable. */
const RENDER_MS = 150;

interface MappingField {
  label: string;
  fieldName: string;
  setValue(name: string, value: unknown): void;
}

interface FormState {
  outputConfigs: unknown[];
  dataset?: { id: string };
  datasetEvaluator?: { id: string };
}

export const openFormKind = (): Kind | undefined =>
  (["llm", "code"] as const).find((kind) => findOperation(`${kind}.read`) && findOperation(`${kind}.edit`));

function formKind(): Kind {
  const kind = openFormKind();
  if (!kind) throw new Error("The evaluator form is no longer open.");
  return kind;
}

/** Over the playground. */
export function openForm({ kind, id }: { kind: Kind; id?: string }): Promise<unknown> {
  return id ? operate("openForEdit", { datasetEvaluatorId: id }) : operate(`${kind}.open`);
}

export async function readForm(): Promise<object> {
  const kind = formKind();
  const { dataset, datasetEvaluator } = stateWith<FormState>("outputConfigs") ?? {};
  const judge = kind === "llm" ? judgeStore() : undefined;
  return {
    ...((await operate(`${kind}.read`)) as object),
    kind,
    datasetId: dataset?.id,
    datasetEvaluatorId: datasetEvaluator?.id,
    judge: judge && readInstances(judge)[0],
    templateFormat: judge?.getState().templateFormat,
  };
}

/** The fields keep a copy of the mapping, and write it over the form's whenever one of them comes or goes. */
async function writeMapping(inputMapping: Mapping): Promise<void> {
  await delay(RENDER_MS);
  const props = listFibers().map(({ memoizedProps }) => memoizedProps);
  for (const { label, fieldName, setValue } of withKeys<MappingField>(props, "label", "fieldName", "setValue")) {
    for (const [part, values] of Object.entries(inputMapping)) setValue(`${part}.${fieldName}`, values[label]);
  }
  await delay(RENDER_MS);
  await operate(`${formKind()}.edit`, { operations: [{ type: "set_input_mapping", inputMapping }] });
}

export async function writeForm(change: { operations: object[]; judge?: Instance; mapping: Mapping }): Promise<void> {
  const { operations, judge, mapping } = change;
  if (operations.length > 0) await operate(`${formKind()}.edit`, { operations });
  const store = judgeStore();
  if (judge && store) await writeInstances(store, [judge]);
  await writeMapping(mapping);
}

export const testForm = (): Promise<unknown> => operate(`${formKind()}.test`);

/** For a form whose draft has been saved. The code form would ask about unsaved changes all the same. */
export async function closeForm(): Promise<void> {
  const buttons = document.querySelectorAll<HTMLElement>("[role=dialog] button");
  const { confirm } = window;
  window.confirm = () => true;
  [...buttons].findLast(({ textContent }) => textContent?.trim() === "Cancel")?.click();
  window.confirm = confirm;
  await until("close the form", () => !findEvaluatorStore(readMounted()));
}
