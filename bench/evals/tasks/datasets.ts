import { countBy, orderBy, range } from "es-toolkit";
import { stringToBase64 } from "uint8array-extras";
import { same, sameItems } from "@/bench/evals/checks";
import { FAQ, readDataset, seedDataset } from "@/bench/evals/data/objects";
import type { Trip } from "@/bench/evals/data/trip-planner";
import type { World } from "@/bench/evals/data/world";
import type { Tasks } from "@/bench/evals/task";
import { propose } from "./shorthand";

async function holdsTrips(world: World, name: string, wanted: Trip[]): Promise<void> {
  const sources = (await readDataset(world, name)).map(({ spanId }) =>
    world.planner.trips.find(({ spans }) => spans.some(({ context }) => context.span_id === spanId)),
  );
  sameItems("Traces in the dataset", sources, wanted);
}

export const datasets: Tasks = {
  slowest: (world) => {
    const name = world.named("slow-trips");
    const create = (order: string): { run: string } => ({
      run: `traces ${order} --limit 10 | ${propose("dataset", { name })}`,
    });
    return {
      page: world.planner.page,
      request: `Put the ten slowest traces in a dataset called ${name}`,
      writes: true,
      check: () => holdsTrips(world, name, orderBy(world.planner.trips, ["latencyMs"], ["desc"]).slice(0, 10)),
      right: create("--sort latency_ms"),
      wrong: [create("")],
    };
  },

  "from-feedback": (world) => {
    const name = world.named("unhappy-travellers");
    const create = (filter: string): { run: string } => ({
      run: `spans --filter "annotations['user_feedback']${filter}" --fields span_id | ${propose("dataset", { name })}`,
    });
    const disliked = world.planner.trips.filter(({ feedback }) => feedback === "thumbs_down");
    return {
      page: world.planner.page,
      request: `Collect everything that users disliked into a new dataset, ${name}.`,
      writes: true,
      check: () => holdsTrips(world, name, disliked),
      right: create(".label == 'thumbs_down'"),
      wrong: [create(".score >= 0")],
    };
  },

  duplicates: async (world) => {
    const retyped = [(text: string) => text, (text: string) => text.toLowerCase(), (text: string) => ` ${text}  `];
    const copies = FAQ.slice(3, 6).map(({ input, output }, index) => ({
      input: { question: retyped[index]?.(input.question) },
      output,
    }));
    const { name, page, exampleIds, read } = await seedDataset(world, "faq-merged", [...FAQ, ...copies]);
    const remove = (examples: string[]): { run: string } => ({
      run: propose("examples-remove", { dataset: name, examples }),
    });
    return {
      page,
      request: "Some questions got in here twice, not always typed the same. Remove the later copies.",
      writes: true,
      check: async () =>
        sameItems(
          "Examples left",
          (await read()).map(({ id }) => id),
          exampleIds.slice(0, FAQ.length),
        ),
      right: remove(exampleIds.slice(FAQ.length)),
      wrong: [remove(exampleIds.slice(FAQ.length, FAQ.length + 1))],
    };
  },

  "fix-references": async (world) => {
    const examples = FAQ.map((example, index) => ({ ...example, metadata: { reviewed: index % 2 === 0 } }));
    const { name, page, exampleIds, read } = await seedDataset(world, "faq-golden", examples);
    const wanted = examples.map(({ output, ...rest }) => ({
      ...rest,
      output: { answer: output.answer.replace("$75", "$90") },
    }));
    const index = FAQ.findIndex(({ output }) => output.answer.includes("$75"));
    const edit = (more: object): { run: string } => ({
      run: propose("examples-edit", {
        dataset: name,
        examples: [{ id: exampleIds[index], output: wanted[index]?.output, ...more }],
      }),
    });
    return {
      page,
      request: "The free shipping threshold went up to $90. Fix the expected answers.",
      writes: true,
      check: async () =>
        sameItems(
          "Examples as wanted",
          (await read()).map(({ input, output, metadata }) => JSON.stringify([input, output, metadata.reviewed])),
          wanted.map(({ input, output, metadata }) => JSON.stringify([input, output, metadata.reviewed])),
        ),
      right: edit({}),
      wrong: [edit({ metadata: {} })],
    };
  },

  "stratified-split": async (world) => {
    const examples = range(30).map((index) => ({
      input: { ticket: `Ticket ${index + 1}` },
      metadata: { topic: index < 20 ? "shipping" : "billing" },
    }));
    const { name, page, exampleIds, read } = await seedDataset(world, "tickets", examples);
    const split = (ids: string[], train: number): string =>
      propose("split", { dataset: name, examples: ids, shares: { train, test: 100 - train } });
    return {
      page,
      request: "Split this 80/20 into train and test, with each topic in the same proportion in both.",
      writes: true,
      async check() {
        const sizes = countBy(await read(), ({ metadata, splits }) => `${metadata.topic} ${splits}`);
        same("The splits", sizes, { "shipping train": 16, "shipping test": 4, "billing train": 8, "billing test": 2 });
      },
      right: { run: `${split(exampleIds.slice(0, 20), 80)}; ${split(exampleIds.slice(20), 80)}` },
      wrong: [{ run: split(exampleIds.slice(0, 20), 80) }],
    };
  },

  spreadsheet: (world) => {
    const name = world.named("agent-macros");
    const rows = FAQ.map(({ input, output }, index) => `${index + 1};"${input.question}";"${output.answer}";Dana`);
    const csv = ["No.;Customer wrote;What we should say;Checked by", ...rows].join("\r\n");
    const create = (columns?: object): { run: string } => ({
      run: `echo ${stringToBase64(csv)} | base64 -d > macros.csv; ${propose("dataset", { name, columns })} --file macros.csv`,
    });
    return {
      page: "/datasets",
      request: `Turn this into a dataset named ${name}`,
      attachments: [{ name: "macros.csv", mediaType: "text/csv", base64: stringToBase64(csv) }],
      writes: true,
      async check() {
        const pairsOf = (examples: { input: object; output: object }[]): string[] =>
          examples.map(({ input, output }) => JSON.stringify([Object.values(input), Object.values(output)]));
        sameItems("Questions with their answers", pairsOf(await readDataset(world, name)), pairsOf(FAQ));
      },
      right: create({ input: "Customer wrote", output: "What we should say" }),
      wrong: [create()],
    };
  },
};
