import { upperFirst } from "es-toolkit";
import { z } from "zod";
import { describeMutation } from "@/changes/graphql/mutations";
import { nameIds } from "@/changes/graphql/names";
import { sendMutation } from "@/changes/graphql/send";
import { defineChange } from "@/changes/kind";
import { type Cell, cellText, type PreviewBlock } from "@/changes/preview";
import { count } from "@/lib/words";

const MAX_LISTED = 3;

/** Such as `Delete dataset "golden"`, or `Transfer traces to project: 12 objects`. */
function titleOf(name: string, objects: Cell[]): string {
  const action = upperFirst(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
  const subject = objects.length > MAX_LISTED ? count(objects.length, "object") : objects.map(cellText).join(", ");
  const [type = ""] = subject.split(" ");
  if (!subject) return action;
  return name.endsWith(type) ? action + subject.slice(type.length) : `${action}: ${subject}`;
}

function objectsBlock(rows: [Cell, string, string][]): PreviewBlock {
  return rows.length > MAX_LISTED
    ? { type: "table", label: "Objects", columns: ["Object", "Argument", "Id"], rows }
    : { type: "fields", fields: rows.map(([after, label]) => ({ label, after })) };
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
    const rows = ids.map(({ argument, id }): [Cell, string, string] => [names.get(id) ?? id, argument, id]);
    const blocks: (PreviewBlock | false)[] = [
      rows.length > 0 && objectsBlock(rows),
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
