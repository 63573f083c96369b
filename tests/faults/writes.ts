import { z } from "zod";
import { readExamples } from "@/phoenix/datasets";
import type { PhoenixSeeder } from "@/scripts/lib/phoenix-seeder";

/** Somewhere in Phoenix that a job writes a text to. */
export interface Target {
  payloadFor(text: string): object;
  /** All that it holds, with each write once. */
  read(): Promise<unknown>;
}

/** Each would leave a second copy if it were proposed and accepted twice. */
export const TARGETS = {
  async prompt({ client, createPrompt }, name) {
    await createPrompt(name, [{ role: "user", content: "Before" }]);
    return {
      payloadFor: (content) => ({ name, messages: [{ role: "user", content }] }),
      read: () => client.rest(z.unknown(), `/v1/prompts/${name}/versions`),
    };
  },
  async "examples-add"({ client, createDataset }, name) {
    const { id } = await createDataset(name, [{ input: { text: "Before" } }]);
    return {
      payloadFor: (text) => ({ dataset: id, examples: [{ input: { text } }] }),
      read: () => readExamples(client, id),
    };
  },
  async notes({ client }, _name, spanId) {
    const query = "query ($spanId: String!) { getSpanByOtelId(spanId: $spanId) { spanNotes { explanation } } }";
    return {
      payloadFor: (note) => ({ note, rows: [spanId] }),
      read: () => client.graphql(z.unknown(), query, { spanId }),
    };
  },
} satisfies Record<string, (seeder: PhoenixSeeder, name: string, spanId: string) => Promise<Target>>;

export type WriteKind = keyof typeof TARGETS;
export const WRITE_KINDS = Object.keys(TARGETS) as WriteKind[];
