import { z } from "zod";
import { outputSchema } from "@/phoenix/evaluators";
import { instanceSchema } from "./playground";

const json = z.record(z.string(), z.unknown());

const formOutputSchema = outputSchema.pick({ name: true, lowerBound: true, upperBound: true, threshold: true }).extend({
  kind: z.enum(["classification", "continuous", "freeform"]),
  optimizationDirection: outputSchema.shape.direction,
  values: z.array(z.object({ label: z.string(), score: z.number().nullable().default(null) })).optional(),
});

/** Phoenix's evaluator form, in its own words. */
export const evaluatorFormSchema = z.object({
  kind: z.enum(["llm", "code"]),
  datasetId: z.string().optional(),
  /** Set when the form edits a saved evaluator. */
  datasetEvaluatorId: z.string().optional(),
  name: z.string(),
  description: z.string(),
  inputMapping: z.object({
    pathMapping: z.record(z.string(), z.string()),
    literalMapping: z.record(z.string(), z.json()),
  }),
  testPayload: json,
  outputConfigs: z.array(formOutputSchema),
  includeExplanation: z.boolean().optional(),
  judge: instanceSchema.optional(),
  templateFormat: z.string().optional(),
  language: z.enum(["PYTHON", "TYPESCRIPT"]).optional(),
  sourceCode: z.string().optional(),
  sandboxConfigId: z.string().nullish(),
});

export type EvaluatorForm = z.infer<typeof evaluatorFormSchema>;
