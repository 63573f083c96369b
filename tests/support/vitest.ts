import { test as base } from "vitest";
import { ScriptedModel } from "./scripted-model";

/** Vitest's `test`, with a fresh scripted model for each test that asks for `{ model }`. */
export const test = base.extend<{ model: ScriptedModel }>({
  model: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    await model.close();
  },
});
