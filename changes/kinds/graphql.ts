import { z } from "zod";
import { describeMutation } from "@/changes/graphql/mutations";
import { nameIds } from "@/changes/graphql/names";
import { sendMutation } from "@/changes/graphql/send";
import { defineChange } from "@/changes/kind";
import { type Cell, cellText, type PreviewBlock } from "@/changes/preview";
import { count } from "@/phoenix/transcript/words";

/** `deleteDataset` reads as "Delete dataset". */
function titleOf(name: string, objects: Cell[]): string {
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const subject = objects.length > 2 ? count(objects.length, "object") : objects.map(cellText).join(", ");
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}${subject && `: ${subject}`}`;
}

export default defineChange({
  summary: "Any other GraphQL mutation, such as a delete or a rename. It has no Undo, so prefer the other kinds",
  help: `{"query": a mutation with one field, "variables"?: {...}}. Ids are node ids.
It always waits for the user, and is sent once. Users, keys, secrets, models and retention are refused.
The mutations: sed -n '/^type Mutation /,/^}/p' /phoenix/schema.graphql
  propose graphql '{"query": "mutation($id: ID!) { deleteDataset(input: {datasetId: $id}) { __typename } }", "variables": {"id": "RGF0YXNldDox"}}'`,
  schema: z.strictObject({ query: z.string(), variables: z.record(z.string(), z.json()).default({}) }),
  singleAttempt: true,

  async preview({ query: written, variables }, { phoenix }) {
    const [{ checkMutation, parseMutation }, { fetchSchema }] = await Promise.all([
      import("@/changes/graphql/document"),
      import("@/phoenix/schema"),
    ]);
    const mutation = parseMutation(written);
    const warnings = describeMutation(mutation.name);
    const { query, ids, hasName } = checkMutation(mutation, variables, await fetchSchema(phoenix));
    const names = await nameIds(
      phoenix,
      ids.map(({ id }) => id),
      hasName,
    );
    const rows = ids.map(({ argument, id }) => [names.get(id) ?? id, argument, id]);
    const blocks: (PreviewBlock | false)[] = [
      rows.length > 0 && { type: "table", label: "Objects", columns: ["Object", "Argument", "Id"], rows },
      { type: "code", label: "Mutation", text: query, editAt: ["query"] },
      Object.keys(variables).length > 0 && {
        type: "code",
        label: "Variables",
        text: JSON.stringify(variables, null, 2),
        editAt: ["variables"],
      },
    ];
    return {
      ...warnings,
      title: titleOf(mutation.name, [...names.values()]),
      blocks: blocks.filter((block) => block !== false),
      // With the names, an object that was renamed meanwhile is shown again.
      plan: { query, variables, rows },
    };
  },

  apply: async ({ query, variables }, { phoenix }) => ({
    text: await sendMutation(phoenix, query, variables),
    receipt: undefined,
  }),
});
