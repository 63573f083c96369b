import { z } from "zod";
import type { PhoenixClient } from "./client";
import { namedSchema, nodesOf, readNode } from "./nodes";

const CONFIG_FIELDS = "name description type: annotationType";
export const OUTPUT_FIELDS = `
  ... on CategoricalAnnotationConfig { ${CONFIG_FIELDS} direction: optimizationDirection values { label score } }
  ... on ContinuousAnnotationConfig { ${CONFIG_FIELDS} direction: optimizationDirection lowerBound upperBound }
  ... on FreeformAnnotationConfig { ${CONFIG_FIELDS} direction: optimizationDirection lowerBound upperBound threshold }`;

export const outputSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  type: z.enum(["CATEGORICAL", "CONTINUOUS", "FREEFORM"]),
  direction: z.enum(["MAXIMIZE", "MINIMIZE", "NONE"]),
  values: z.array(z.object({ label: z.string(), score: z.number().nullable() })).optional(),
  lowerBound: z.number().nullish(),
  upperBound: z.number().nullish(),
  threshold: z.number().nullish(),
});

/** One score that an evaluator gives. */
export type Output = z.infer<typeof outputSchema>;

const MAPPING_FIELDS = "mapping: inputMapping { pathMapping literalMapping }";
const mappingSchema = z.object({
  pathMapping: z.record(z.string(), z.string()),
  literalMapping: z.record(z.string(), z.json()),
});

export type Mapping = z.infer<typeof mappingSchema>;

const OWN_FIELDS = `inputSchema outputs: outputConfigs { ${OUTPUT_FIELDS} }`;
const EVALUATOR_FIELDS = `id name description kind uses: datasetEvaluators { id dataset { id name } }
  ... on BuiltInEvaluator { ${OWN_FIELDS} }
  ... on CodeEvaluator { ${OWN_FIELDS} ${MAPPING_FIELDS} code: sourceCode language sandbox: sandboxConfig { id name } }
  ... on LLMEvaluator { ${OWN_FIELDS} promptVersion { id } prompt { versionCount versionTags { id } } }`;

const common = namedSchema.extend({
  description: z.string().nullable(),
  uses: z.array(z.object({ id: z.string(), dataset: namedSchema })),
  inputSchema: z.object({ required: z.array(z.string()).default([]), properties: z.looseObject({}) }).nullable(),
  outputs: z.array(outputSchema),
});

const evaluatorSchema = z.discriminatedUnion("kind", [
  common.extend({ kind: z.literal("BUILTIN") }),
  common.extend({
    kind: z.literal("CODE"),
    mapping: mappingSchema,
    code: z.string(),
    language: z.enum(["PYTHON", "TYPESCRIPT"]),
    sandbox: namedSchema.nullable(),
  }),
  common.extend({
    kind: z.literal("LLM"),
    promptVersion: z.object({ id: z.string() }),
    prompt: z.object({ versionCount: z.number(), versionTags: z.array(z.unknown()) }),
  }),
]);

export type Evaluator = z.infer<typeof evaluatorSchema>;

const attachedSchema = namedSchema.extend({
  description: z.string().nullable(),
  mapping: mappingSchema,
  outputs: z.array(outputSchema),
  project: z.object({ hasTraces: z.boolean() }),
  evaluator: evaluatorSchema,
});

/** An evaluator as one dataset has it: under a name, with inputs and scores of its own. */
export type AttachedEvaluator = z.infer<typeof attachedSchema>;

export async function readAttached(phoenix: PhoenixClient, datasetId: string): Promise<AttachedEvaluator[]> {
  const fields = `all: datasetEvaluators(first: 1000) { edges { node { id name description ${MAPPING_FIELDS}
    outputs: outputConfigs { ${OUTPUT_FIELDS} } project { hasTraces } evaluator { ${EVALUATOR_FIELDS} } } } }`;
  return (await readNode(phoenix, datasetId, fields, z.object({ all: nodesOf(attachedSchema) }))).all;
}

/** The built-in evaluators, and those that people have made. */
export async function listEvaluators(phoenix: PhoenixClient): Promise<z.infer<typeof namedSchema>[]> {
  const { builtIn, made } = await phoenix.graphql(
    z.object({ builtIn: z.array(namedSchema), made: nodesOf(namedSchema) }),
    "{ builtIn: builtInEvaluators { id name } made: evaluators(first: 10000) { edges { node { id name } } } }",
  );
  return [...builtIn, ...made.filter(({ id }) => !builtIn.some((other) => other.id === id))];
}

export async function readEvaluator(phoenix: PhoenixClient, id: string): Promise<Evaluator> {
  const query = `query($id: ID!) { node(id: $id) { ... on Evaluator { ${EVALUATOR_FIELDS} } } }`;
  return (await phoenix.graphql(z.object({ node: evaluatorSchema }), query, { id })).node;
}
