import { readMounted } from "@/page/bridge/fibers";
import { findEvaluatorStore } from "@/page/bridge/hooks";
import type { Instance } from "@/page/drafts/playground";
import { readInstances, writeInstances } from "./instances";
import { findOperation, operate } from "./operations";
import { judgeStore, stateWith } from "./stores";
import { until } from "./until";

type Kind = "llm" | "code";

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

export async function writeForm({ operations, judge }: { operations: object[]; judge?: Instance }): Promise<void> {
  if (operations.length > 0) await operate(`${formKind()}.edit`, { operations });
  const store = judgeStore();
  if (judge && store) await writeInstances(store, [judge]);
}

export const testForm = (): Promise<unknown> => operate(`${formKind()}.test`);

export async function closeForm(): Promise<void> {
  const buttons = document.querySelectorAll<HTMLElement>("[role=dialog] button");
  [...buttons].findLast(({ textContent }) => textContent?.trim() === "Cancel")?.click();
  await until("close the form", () => !findEvaluatorStore(readMounted()));
}
