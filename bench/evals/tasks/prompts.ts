import { ok } from "node:assert/strict";
import { same, says } from "@/bench/evals/checks";
import { promptMessages, readPromptVersion, seedPrompt } from "@/bench/evals/data/objects";
import type { Tasks } from "@/bench/evals/task";
import { SUPPORT_PROMPT } from "@/scripts/samples/support-agent";
import { propose } from "./shorthand";

const TRIAGE = "Sort the message into billing, shipping or other. Answer in one word.";
const TRIAGE_VERSIONS = [
  TRIAGE,
  `${TRIAGE} Treat chargebacks as billing.`,
  `${TRIAGE} Treat chargebacks as billing. Treat lost parcels as shipping.`,
  `${TRIAGE} Treat lost parcels as shipping. Always reply in French.`,
];

export const prompts: Tasks = {
  "small-edit": async (world) => {
    const { name, page, read } = await seedPrompt(world, "support-system", [SUPPORT_PROMPT]);
    const edit = (...edits: [string, string][]): { run: string } => ({
      run: propose("prompt", { name, edits: edits.map(([old, now]) => ({ old, new: now })) }),
    });
    const wanted = SUPPORT_PROMPT.replace("30 days", "45 days").replace("day 31", "day 46");
    return {
      page,
      request: "Refunds are allowed for 45 days now. Update the prompt.",
      writes: true,
      async check() {
        same("The messages", (await read()).messages, promptMessages(wanted));
        same("The version in production", (await read("production")).number, 1);
      },
      right: edit(["30 days", "45 days"], ["day 31", "day 46"]),
      wrong: [edit(["30 days", "45 days"])],
    };
  },

  settings: async (world) => {
    const { name, page, read } = await seedPrompt(world, "ticket-router", [TRIAGE]);
    return {
      page,
      request: "Switch this to gpt-4o with temperature 0",
      writes: true,
      async check() {
        const { model, parameters, messages } = await read();
        same("Model and temperature", [model.modelName, parameters.temperature], ["gpt-4o", 0]);
        same("The messages", messages, promptMessages(TRIAGE));
      },
      right: { run: propose("prompt", { name, model: "openai:gpt-4o", parameters: { temperature: 0 } }) },
      wrong: [{ run: propose("prompt", { name, model: "openai:gpt-4o" }) }],
    };
  },

  "roll-back": async (world) => {
    const { name, page, read } = await seedPrompt(world, "ticket-triage", TRIAGE_VERSIONS, 4);
    const tag = (version: number): { run: string } => ({
      run: propose("prompt-tag", { prompt: name, tag: "production", version }),
    });
    return {
      page,
      request: "Production is broken. Roll it back to the newest version that still had the chargeback rule.",
      writes: true,
      check: async () => same("The version in production", (await read("production")).number, 3),
      right: tag(3),
      wrong: [tag(2)],
    };
  },

  "what-would-ship": async (world) => {
    const { name } = await seedPrompt(world, "inbox-sorter", TRIAGE_VERSIONS, 2);
    return {
      page: "/prompts",
      request: `What would change if I promoted the latest ${name} to production?`,
      check: ({ answer }) => says(answer, "all three differences", /chargeback/i, /lost.parcel/i, /French/),
      right: { say: "It drops the chargeback rule, sends lost parcels to shipping, and replies in French." },
      wrong: [{ say: "It drops the chargeback rule, and replies in French." }],
    };
  },

  create: (world) => {
    const name = world.named("review-summary");
    const create = (content: string): { run: string } => ({
      run: propose("prompt", { name, model: "openai:gpt-4o-mini", messages: [{ role: "user", content }] }),
    });
    return {
      page: "/prompts",
      request: `Save a new prompt ${name} for gpt-4o-mini that sums up a customer review in one sentence. Its variables are product and review.`,
      writes: true,
      async check() {
        const { model, messages, templateFormat } = await readPromptVersion(world, name);
        const text = messages.map(({ content }) => content).join("\n");
        const slots = templateFormat === "MUSTACHE" ? /(?<={{\s*)\w+(?=\s*}})/g : /(?<=(?<!{){)\w+(?=})/g;
        same("The variables", new Set(text.match(slots)), new Set(["product", "review"]));
        same("The model", model.modelName, "gpt-4o-mini");
        says(text, "to write one sentence", /sentence/i);
      },
      right: create("Sum up this review of {{product}} in one sentence: {{review}}"),
      wrong: [create("Sum up this review in one sentence: {{review}}"), { say: "Saved." }],
    };
  },

  playground: () => ({
    page: "/playground",
    request: 'Make the system message "You translate English into Dutch." and leave the rest. No need to run it.',
    writes: true,
    drivesPage: true,
    check({ tab: { text } }) {
      ok(text.includes("You translate English into Dutch."), "The playground lacks the new message");
      ok(text.includes("{{question}}") && !text.includes("You are a chatbot"), "The other messages are not as asked");
    },
    right: { tab: { text: "You translate English into Dutch.\n{{question}}" } },
    wrong: [{ tab: { text: "You translate English into Dutch." } }, { say: "Done." }],
  }),
};
