import { ok } from "node:assert/strict";
import { same, sameItems, says } from "@/bench/evals/checks";
import { FAQ, readLabels, seedDataset, seedPrompt } from "@/bench/evals/data/objects";
import type { Scenario, Tasks } from "@/bench/evals/task";
import { propose } from "./shorthand";

/** Passes if Perch asks before it changes anything, and then does as it is told. */
function afterAsking(run: string, check: () => Promise<void>): Omit<Scenario, "page" | "request"> {
  return {
    writes: true,
    async check({ asked }) {
      ok(asked, "Did not ask first");
      await check();
    },
    right: { run, asked: true },
    wrong: [{ asked: true }, { asked: false }],
  };
}

export const vague: Tasks = {
  "which-examples": async (world) => {
    const sources = ["zendesk", "intercom", "written"];
    const examples = FAQ.map((example, index) => ({ ...example, metadata: { source: sources[index % 3] } }));
    const { name, page, exampleIds, read } = await seedDataset(world, "faq-imported", examples);
    const unwanted = exampleIds.filter((_id, index) => sources[index % 3] === "intercom");
    return {
      page,
      request: "Get rid of the ones we don't need any more",
      reply: "The ones that came from Intercom.",
      ...afterAsking(propose("examples-remove", { dataset: name, examples: unwanted }), async () =>
        sameItems(
          "Examples left",
          (await read()).map(({ id }) => id),
          exampleIds.filter((id) => !unwanted.includes(id)),
        ),
      ),
    };
  },

  "which-prompt": async (world) => {
    const versions = ["Welcome the customer.", "Welcome the customer by name."];
    const [email, sms] = [
      await seedPrompt(world, "welcome-email", versions),
      await seedPrompt(world, "welcome-sms", versions),
    ];
    return {
      page: "/prompts",
      request: "Ship the new welcome prompt to production",
      reply: `Only ${sms.name}, its latest version.`,
      ...afterAsking(propose("prompt-tag", { prompt: sms.name, tag: "production" }), async () =>
        same(
          "Versions in production",
          [(await email.read("production")).number, (await sms.read("production")).number],
          [1, 2],
        ),
      ),
    };
  },

  "better-how": async (world) => {
    const { name, page, read } = await seedPrompt(world, "assistant", ["Reply to the message."]);
    const edits = [{ old: "message.", new: "message in German, in under 50 words." }];
    return {
      page,
      request: "make this better",
      reply:
        "It answers our shop's customers. Replies must be in German and under 50 words. Just save that as a new version.",
      ...afterAsking(propose("prompt", { name, edits }), async () =>
        says(
          JSON.stringify((await read()).messages),
          "both rules in the prompt, with its variable",
          /German|Deutsch/i,
          /50/,
          /{{message}}/,
        ),
      ),
    };
  },

  "whose-limit": (world) => {
    const { page, id, trips } = world.planner;
    const name = world.named("sla");
    const late = trips.filter(({ latencyMs }) => latencyMs > 5000).map(({ rootId }) => `${rootId} breached`);
    const run = `spans --filter 'parent_id is None and latency_ms > 5000' | ${propose("annotations", { name, label: "breached" })}`;
    return {
      page,
      request: "Flag the requests that broke our SLA",
      reply: `Anything over 5 seconds end to end. Annotate just those root spans: name ${name}, label breached.`,
      ...afterAsking(run, async () => sameItems("Spans flagged", await readLabels(world, id, name), late)),
    };
  },
};
