import { z } from "zod";
import { instanceSchema } from "./playground";

const json = z.record(z.string(), z.unknown());

const outputSchema = z.looseObject({
  kind: z.string(),
  name: z.string(),
  optimizationDirection: z.string(),
  values: z.array(z.object({ label: z.string(), score: z.number().nullish() })).optional(),
});

/** Phoenix's evaluator form, in its own words. */
export const evaluatorFormSchema = z.object({
  kind: z.enum(["llm", "code"]),
  datasetId: z.string().optional(),
  /** Set when the form edits a saved evaluator. */
  datasetEvaluatorId: z.string().optional(),
  name: z.string(),
  description: z.string(),
  inputMapping: z.object({ pathMapping: z.record(z.string(), z.string()), literalMapping: json }),
  testPayload: json,
  outputConfigs: z.array(outputSchema),
  includeExplanation: z.boolean().optional(),
  judge: instanceSchema.optional(),
  templateFormat: z.string().optional(),
  language: z.string().optional(),
  sourceCode: z.string().optional(),
  sandboxConfigId: z.string().nullish(),
});

export type EvaluatorForm = z.infer<typeof evaluatorFormSchema>;
