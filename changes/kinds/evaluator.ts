import { definitionOf, diffDefinitions, lookUpAttached } from "@/changes/evaluators/definition";
import { checkInputs, MAPPING_HELP } from "@/changes/evaluators/inputs";
import { evaluatorPatchSchema, neededInputs, reviseDefinition } from "@/changes/evaluators/revise";
import { applyEvaluator, type EvaluatorPlan, undoEvaluator } from "@/changes/evaluators/write";
import { sampleDataset } from "@/changes/experiments/sample";
import { defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { listEvaluators, readAttached } from "@/phoenix/evaluators";
import { findNamed } from "@/phoenix/nodes";

export default defineChange({
  summary: "Creates or updates a dataset's LLM judge or code evaluator",
  help: `{"dataset", "name", "description"?, …}. In an update, what you leave out stays.
  labels       {"pass": 1, "fail": 0}: each label with its score
  direction    maximize (default), minimize or none
${MAPPING_HELP}
A judge:
  prompt       Its one message, with {{variables}}; or messages: [{role, content}]; or edits: [{old, new}]
  model        "openai:gpt-5-mini", or a custom provider's name before the colon; parameters: {temperature, …}
  explanation  false to ask for the label alone
Code:
  code         def evaluate(output, reference, input, metadata), with any of those; in TypeScript, one object of them.
               It returns a label, or a number in range: [0, 1]
  language     python or typescript; sandbox: its name. Both are worked out if left out
  propose evaluator '{"dataset": "golden", "name": "correct", "model": "openai:gpt-5-mini", "labels": {"pass": 1, "fail": 0}, "prompt": "Does {{output}} agree with {{reference.answer}}?"}'
  propose evaluator '{"dataset": "golden", "name": "length", "range": [0, null], "direction": "minimize", "inputs": {"output": "output.messages[0].content"}, "code": "def evaluate(output):\\n    return len(output)"}'`,
  schema: evaluatorPatchSchema,

  async preview({ dataset: datasetName, ...patch }, { phoenix, changeId }) {
    const dataset = await findNamed(phoenix, "dataset", datasetName);
    const [attached, { samples }] = await Promise.all([
      readAttached(phoenix, dataset.id),
      sampleDataset(phoenix, dataset.id),
    ]);
    const current = lookUpAttached(attached, patch.name);
    const before = current && (await definitionOf(phoenix, current));
    const after = await reviseDefinition(phoenix, patch, before);
    const isNewCode = after.program?.code !== before?.program?.code;
    checkInputs(neededInputs(after, isNewCode ? [] : current?.evaluator.inputSchema?.required), after.mapping, samples);

    const blocks = diffDefinitions(before, after, true);
    if (blocks.length === 0) refuse(`That is what "${after.name}" holds already.`);
    const isProgramChanged = isNewCode || after.program?.sandbox?.id !== before?.program?.sandbox?.id;
    const others = isProgramChanged ? (current?.evaluator.uses.filter(({ id }) => id !== current.id) ?? []) : [];
    if (others.length > 0) {
      const rows = others.map((use) => [{ text: use.dataset.name, path: `/datasets/${use.dataset.id}/evaluators` }]);
      blocks.push({ type: "table", label: "The same code also scores", columns: ["Dataset"], rows });
    }

    const plan: EvaluatorPlan = { dataset, before, after };
    if (after.program && !before) {
      const isTaken = (await listEvaluators(phoenix)).some(({ name }) => name === after.name);
      plan.storedName = isTaken ? `${after.name}-${changeId.slice(0, 8)}` : after.name;
    }
    const noun = after.judge ? "judge" : "evaluator";
    return {
      title: `${before ? "Update" : "Create"} ${noun} "${after.name}" on dataset "${dataset.name}"`,
      blocks,
      plan,
    };
  },

  apply: applyEvaluator,
  undo: undoEvaluator,
});
