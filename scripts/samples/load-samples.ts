import { sortBy } from "es-toolkit";
import { z } from "zod";
import type { PhoenixSeeder, Project, Run } from "@/scripts/lib/phoenix-seeder";
import { buildTrace, type Span, type SpanSpec } from "@/scripts/lib/trace-builder";
import { Dice } from "./dice";
import { HELP_PROMPT, helpConversations, QUESTIONS } from "./help-centre";
import { supportConversations } from "./support-agent";

type App = (dice: Dice) => SpanSpec[][];

const MINUTE_MS = 60_000;
const SPREAD_MINUTES = 20 * 60;
/** Phoenix opens on the last seven days, so samples are renewed before they fall out of view. */
const RENEW_AFTER_MS = 5 * 24 * 60 * MINUTE_MS;

const DATASET = "help-centre-questions";

/** The same conversations each time, in the hours before `now`, with ids that depend on `now`. */
export function sampleSpans(project: string, app: App, now: number): Span[] {
  const dice = new Dice(project);
  const ids = new Dice(`${project}:${now}`);
  const conversations = app(dice).map((turns) => ({
    turns,
    start: now - dice.between(10, SPREAD_MINUTES) * MINUTE_MS,
  }));
  return sortBy(conversations, ["start"]).flatMap(({ turns, start }) => {
    const options = { sessionId: `chat-${ids.hex(4)}`, randomHex: ids.hex };
    return turns.flatMap(
      (root, turn) => buildTrace(root, { ...options, start: new Date(start + turn * MINUTE_MS) }).spans,
    );
  });
}

async function loadProject(seeder: PhoenixSeeder, name: string, app: App, now: number): Promise<Project> {
  const project = await seeder.findProject(name);
  if (project?.endTime && now - Date.parse(project.endTime) < RENEW_AFTER_MS) return project;
  return seeder.loadSpans(name, sampleSpans(name, app, now));
}

/** Two experiments on the RAG app: the second fixes the stale answers, and breaks one that was right. */
async function loadEvaluation(seeder: PhoenixSeeder): Promise<void> {
  const query = { name: DATASET };
  const existing = await seeder.client.rest(z.object({ data: z.array(z.unknown()) }), "/v1/datasets", { query });
  if (existing.data.length > 0) return;

  await seeder.createPrompt("help-centre-answer", [
    { role: "system", content: `${HELP_PROMPT}\n\n{{articles}}` },
    { role: "user", content: "{{question}}" },
  ]);
  const cases = QUESTIONS.map(({ wordings, retrieved, answer, correction }) => ({
    question: wordings[0],
    topArticle: retrieved[0] ?? "",
    answer,
    expected: correction ?? answer,
  }));
  const dataset = await seeder.createDataset(
    DATASET,
    cases.map(({ question, expected }) => ({ input: { question }, output: { answer: expected } })),
  );
  const runs = (answerOf: (example: (typeof cases)[number]) => string): Run[] =>
    cases.map((example) => {
      const answer = answerOf(example);
      return { output: { answer }, scores: { exact_match: Number(answer === example.expected) } };
    });
  const baseline = runs(({ answer }) => answer);
  const reindexed = runs(({ topArticle, answer, expected }) => {
    if (topArticle === "sizing") return "The help articles don't cover boot sizes.";
    return topArticle.endsWith("-old") ? expected : answer;
  });
  await seeder.createExperiment(dataset, "baseline", baseline);
  await seeder.createExperiment(dataset, "rebuilt-index", reindexed);
}

/** Adds whichever samples are missing or too old to show, and returns the project to open first. */
export async function loadSamples(seeder: PhoenixSeeder, now = Date.now()): Promise<Project> {
  await loadEvaluation(seeder);
  await loadProject(seeder, "help-centre", helpConversations, now);
  return loadProject(seeder, "support-agent", supportConversations, now);
}
