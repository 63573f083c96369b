import { omit, pick, snakeCase } from "es-toolkit";
import type { Definition } from "@/changes/evaluators/definition";
import { withAnswerTools } from "@/changes/evaluators/revise";
import { refuse } from "@/changes/refuse";
import { isSameJson } from "@/lib/same-json";
import type { RemotePage } from "@/page/remote-page";
import type { Output } from "@/phoenix/evaluators";
import { contentOf, fieldsOf } from "./content";
import type { EvaluatorForm } from "./evaluator-form";

// Between Phoenix's evaluator form and an evaluator as changes describe it.

const TYPES = { classification: "CATEGORICAL", continuous: "CONTINUOUS", freeform: "FREEFORM" } as const;
const KINDS = { CATEGORICAL: "classification", CONTINUOUS: "continuous", FREEFORM: "freeform" } as const;

/** The form sets each with an operation of its own. Its language limits its sandboxes, so that comes first. */
const SETTABLE = [
  "name",
  "description",
  "language",
  "sandboxConfigId",
  "sourceCode",
  "outputConfigs",
  "includeExplanation",
  "testPayload",
] as const;

export function definitionOfForm(form: EvaluatorForm): Definition {
  const {
    name,
    judge,
    templateFormat = "MUSTACHE",
    sourceCode: code = "",
    language = "PYTHON",
    sandboxConfigId,
  } = form;
  const shared = {
    name,
    description: form.description || null,
    mapping: form.inputMapping,
    outputs: form.outputConfigs.map(({ kind, optimizationDirection: direction, ...rest }) => ({
      ...rest,
      type: TYPES[kind],
      direction,
    })),
  };
  if (!judge) {
    return {
      ...shared,
      program: { code, language, sandbox: sandboxConfigId ? { id: sandboxConfigId, name: sandboxConfigId } : null },
    };
  }
  const content = contentOf({ ...judge, tools: [], toolChoice: null }, templateFormat);
  return { ...shared, judge: withAnswerTools(content, shared, form.includeExplanation ?? false) };
}

export function toFormOutput({ type, direction, ...rest }: Output): EvaluatorForm["outputConfigs"][number] {
  return { ...omit(rest, ["description"]), kind: KINDS[type], optimizationDirection: direction };
}

/** In the fields that `edit_evaluator` and `propose evaluator` take. */
export function evaluatorFieldsOf(form: EvaluatorForm): Record<string, unknown> {
  const { name, mapping, outputs, judge, program } = definitionOfForm(form);
  const { values, lowerBound = null, upperBound = null, direction } = outputs[0] ?? {};
  return {
    name,
    description: form.description,
    ...(values
      ? { labels: Object.fromEntries(values.map(({ label, score }) => [label, score])) }
      : { range: [lowerBound, upperBound] }),
    direction,
    inputs: mapping.pathMapping,
    literals: mapping.literalMapping,
    ...(judge && pick(fieldsOf(judge), ["model", "parameters", "messages"])),
    ...(judge && { templateFormat: judge.templateFormat, explanation: form.includeExplanation }),
    ...(program && { code: program.code, language: program.language, sandbox: program.sandbox?.id }),
  };
}

export function formFields(form: EvaluatorForm): Record<string, unknown> {
  return { "evaluator form": form.kind, ...evaluatorFieldsOf(form), example: form.testPayload };
}

/** The form fills its example in by itself, some time after it opens. */
export function isSameForm(one: EvaluatorForm, other: EvaluatorForm): boolean {
  const essenceOf = (form: EvaluatorForm): unknown => [form.datasetId, form.datasetEvaluatorId, definitionOfForm(form)];
  return isSameJson(essenceOf(one), essenceOf(other));
}

export async function readUnchangedForm(page: RemotePage, read: EvaluatorForm): Promise<EvaluatorForm> {
  const live = await page.form();
  return isSameForm(live, read) ? live : refuse("The form was changed after it was read. Read it again.");
}

/** Takes the page from one form to the other. */
export async function writeForm(page: RemotePage, from: EvaluatorForm, to: EvaluatorForm): Promise<void> {
  const operations = SETTABLE.filter((field) => !isSameJson(from[field], to[field])).map((field) => ({
    type: `set_${snakeCase(field).replace(/_id$/, "")}`,
    [field]: to[field],
  }));
  await page.call("writeForm", { operations, judge: to.judge, mapping: to.inputMapping });
}
