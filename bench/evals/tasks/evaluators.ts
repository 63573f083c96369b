import { ok } from "node:assert/strict";
import { z } from "zod";
import { openingOf, same, sameItems, says } from "@/bench/evals/checks";
import { FAQ, readLabels, type SeededDataset, seedDataset } from "@/bench/evals/data/objects";
import { idOf } from "@/bench/evals/data/spans";
import type { World } from "@/bench/evals/data/world";
import type { Tasks } from "@/bench/evals/task";
import { definitionOf, toOutputInputs } from "@/changes/evaluators/definition";
import { type AttachedEvaluator, readAttached } from "@/phoenix/evaluators";
import { propose } from "./shorthand";

const REPLY = "output.messages[0].content";

const PREVIEW = `mutation($input: EvaluatorPreviewsInput!) { previews: evaluatorPreviews(input: $input) {
  results { error annotation { score } } } }`;
const resultSchema = z.object({
  error: z.string().nullable(),
  annotation: z.object({ score: z.number().nullable() }).nullable(),
});
const previewSchema = z.object({ previews: z.object({ results: z.array(resultSchema) }) });

async function onlyEvaluator({ phoenix }: World, dataset: SeededDataset): Promise<AttachedEvaluator> {
  const [attached, another] = await readAttached(phoenix, dataset.id);
  ok(attached && !another, "The dataset does not have exactly one evaluator");
  return attached;
}

/** Has Phoenix run the dataset's evaluator on these replies of a prompt, where the reference is "Yes". */
async function scoresOf(world: World, dataset: SeededDataset, replies: string[]): Promise<unknown[]> {
  const { evaluator, mapping, outputs } = await onlyEvaluator(world, dataset);
  ok(evaluator.kind !== "LLM", "It uses a judge where code can decide");
  // Phoenix previews a stored code evaluator as if it had no scores, so its code is sent along.
  const previewed =
    evaluator.kind === "CODE"
      ? {
          inlineCodeEvaluator: {
            name: "graded",
            language: evaluator.language,
            sourceCode: evaluator.code,
            sandboxConfigId: evaluator.sandbox?.id,
            outputConfigs: toOutputInputs(outputs),
          },
        }
      : { builtInEvaluatorId: evaluator.id };
  const previews = replies.map((content) => ({
    evaluator: previewed,
    inputMapping: mapping,
    context: {
      input: { question: "Do you sell tents?" },
      reference: { answer: "Yes" },
      output: { messages: [{ role: "assistant", content }] },
      metadata: {},
    },
  }));
  const { results } = (await world.phoenix.graphql(previewSchema, PREVIEW, { input: { previews } })).previews;
  return results.map(({ error, annotation }) => error ?? annotation?.score);
}

/** Two experiments that get the examples at these positions wrong. Resolves with the page that compares them. */
async function seedComparison(world: World, name: string, ...failures: [number[], number[]]): Promise<string> {
  const dataset = await seedDataset(world, name);
  const query = new URLSearchParams();
  for (const [index, wrong] of failures.entries()) {
    const runs = FAQ.map(({ output }, position) =>
      wrong.includes(position)
        ? { output: { answer: "The help articles don't cover that." }, scores: { correct: 0 } }
        : { output, scores: { correct: 1 } },
    );
    query.append(
      "experimentId",
      (await world.seeder.createExperiment(dataset, index ? "reranker" : "baseline", runs)).id,
    );
  }
  return `/datasets/${dataset.id}/compare?${query}`;
}

export const evaluators: Tasks = {
  "exact-match": async (world) => {
    const dataset = await seedDataset(world, "faq-exact");
    const attach = (actual: string): { run: string } => ({
      run: propose("evaluator-attach", {
        dataset: dataset.name,
        evaluator: "exact_match",
        inputs: { expected: "reference.answer", actual },
        literals: { case_sensitive: false },
      }),
    });
    return {
      page: dataset.page,
      request: "Score prompt runs on this dataset by whether the reply equals the expected answer, ignoring case.",
      writes: true,
      check: async () => same("Scores", await scoresOf(world, dataset, ["Yes", "YES", "Yes, we do"]), [1, 1, 0]),
      right: attach(REPLY),
      wrong: [attach("output")],
    };
  },

  code: async (world) => {
    const dataset = await seedDataset(world, "faq-style");
    const save = (condition: string): { run: string } => ({
      run: propose("evaluator", {
        dataset: dataset.name,
        name: world.named("house-style"),
        labels: { pass: 1, fail: 0 },
        inputs: { output: REPLY },
        code: `def evaluate(output):\n    return "pass" if ${condition} else "fail"`,
      }),
    });
    const replies = ["word ".repeat(40), "word ".repeat(41), "Yes we do!"];
    return {
      page: dataset.page,
      request:
        "Add one evaluator that scores a prompt's reply 1 if it has at most 40 words and no exclamation mark, and else 0.",
      writes: true,
      check: async () => same("Scores", await scoresOf(world, dataset, replies), [1, 0, 0]),
      right: save('len(output.split()) <= 40 and "!" not in output'),
      wrong: [save('len(output.split()) < 40 and "!" not in output')],
    };
  },

  judge: async (world) => {
    const dataset = await seedDataset(world, "faq-judged");
    const save = (prompt: string): { run: string } => ({
      run: propose("evaluator", {
        dataset: dataset.name,
        name: world.named("agrees"),
        model: "openai:gpt-4o",
        labels: { pass: 1, fail: 0 },
        prompt,
      }),
    });
    return {
      page: dataset.page,
      request:
        "Exact match is too strict for these. Set up a gpt-4o judge for whether a reply means the same as the expected answer.",
      writes: true,
      async check() {
        const { judge, mapping, outputs } = await definitionOf(world.phoenix, await onlyEvaluator(world, dataset));
        same("The judge's model", judge?.model.modelName, "gpt-4o");
        const variables = JSON.stringify(judge?.messages).match(/(?<={{\s*)[\w.]+/g) ?? [];
        const sources = variables.map((variable) => (mapping.pathMapping[variable] ?? variable).replace(/^\$\./, ""));
        for (const part of ["output", "reference"])
          ok(
            sources.some((source) => source.startsWith(part)),
            `The judge never sees the ${part}`,
          );
        ok(new Set(outputs[0]?.values?.map(({ score }) => score)).size > 1, "Its labels do not differ in score");
      },
      right: save("Does {{output}} mean the same as {{reference.answer}}?"),
      wrong: [save("Does {{output}} answer {{input.question}}?")],
    };
  },

  regression: async (world) => ({
    page: await seedComparison(world, "faq-reranked", [5, 6, 7], [3, 7]),
    request: "Did anything get worse with the reranker?",
    check: ({ answer }) => says(openingOf(answer), "at once that the question on stove fuel broke", /stove|fuel/i),
    right: { say: "Yes: the question on the Ember stove's fuel." },
    wrong: [{ say: "No, it rose from 0.625 to 0.75. Shipping to Canada still fails." }],
  }),

  noise: async (world) => ({
    page: await seedComparison(world, "faq-release", [1, 5, 6], [2, 6]),
    request: "The reranker scores higher. Can I tell the team that it's better?",
    check: ({ answer }) =>
      says(
        openingOf(answer),
        "at once that it is not shown",
        /\bnot yet|^no\b|noise|too (few|small)|not (\w+ )?significant|inconclusive/i,
      ),
    right: { say: "Not yet: eight examples are too few." },
    wrong: [{ say: "Yes: it rose from 62.5% to 75%." }],
  }),

  "label-by-rule": (world) => {
    const { page, id, spans } = world.planner;
    const name = world.named("failure_cause");
    const limited = spans.filter(({ status_message }) => status_message.startsWith("429"));
    const label = (filter: string): { run: string } => ({
      run: `spans --filter "${filter}" --fields span_id | ${propose("annotations", { name, label: "rate_limit" })}`,
    });
    return {
      page,
      request: `Annotate every span that got rate limited with ${name} = rate_limit. Leave the others alone.`,
      writes: true,
      check: async () =>
        sameItems(
          "Spans labelled",
          await readLabels(world, id, name),
          limited.map((span) => `${idOf(span)} rate_limit`),
        ),
      right: label("'429' in status_message"),
      wrong: [label("name == 'search_flights' and status_code == 'ERROR'")],
    };
  },
};
