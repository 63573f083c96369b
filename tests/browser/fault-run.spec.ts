import { without } from "es-toolkit";
import { Dice } from "@/scripts/samples/dice";
import { type FaultKind, WEIGHTS } from "@/tests/faults/faults";
import { planChats } from "@/tests/faults/plan";
import { setStage } from "@/tests/faults/stage";
import { runStep } from "@/tests/faults/step";
import { expect, test } from "@/tests/support/playwright";

test("two chats go through each quick fault with nothing lost, doubled or stuck", async ({ perch, model, secured }) => {
  const kinds = without(Object.keys(WEIGHTS) as FaultKind[], "browser killed", "Phoenix restarted");
  const shutDownPhoenix = () => Promise.reject(new Error("Other tests share this Phoenix."));
  await using stage = await setStage({ perch, model, secured, shutDownPhoenix });

  const struck = await runStep(stage, planChats(new Dice("short"), kinds));

  expect(struck.map(({ kind }) => kind).sort()).toEqual(kinds.sort());
});
