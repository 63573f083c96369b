import { onTestFinished } from "vitest";
import { awaitExperiments } from "@/jobs/await-experiments";
import { listExperiments } from "@/phoenix/experiments/summary";
import { createDataset, phoenix, uniqueName } from "./phoenix";
import { lendModel } from "./phoenix-models";
import { callTool, type ScriptedModel } from "./scripted-model";

export function createCapitals() {
  return createDataset(uniqueName("capitals"), [
    { input: { country: "France" }, output: { city: "Paris" } },
    { input: { country: "Australia" }, output: { city: "Canberra" } },
  ]);
}

/** Lends the model to Phoenix, and gives its name for a payload. It knows one capital, and as a judge passes that one. */
export async function lendGeographer(model: ScriptedModel, modelName = "scripted") {
  const provider = await lendModel(new URL(model.baseUrl).origin);
  onTestFinished(() => provider.remove().catch(() => {}));
  model.always(({ toolNames: [tool], text }) =>
    tool
      ? callTool(tool, { explanation: "Compared them.", label: text.includes("Sydney") ? "fail" : "pass" })
      : text.includes("France")
        ? "Paris"
        : "Sydney",
  );
  return `${provider.name}:${modelName}`;
}

export const askCapital = [{ role: "user", content: "What is the capital of {{country}}?" }];
export const REPLY = "output.messages[0].content";

/** The dataset's experiments, once they have ended. */
export async function endedExperiments(datasetId: string) {
  const ids = (await listExperiments(phoenix, datasetId, 10)).map(({ id }) => id);
  await awaitExperiments(phoenix, ids, { signal: AbortSignal.timeout(60_000), onProgress() {} });
  return listExperiments(phoenix, datasetId, 10);
}
