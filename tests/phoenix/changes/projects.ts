import { z } from "zod";
import { phoenix, uniqueName } from "@/tests/support/phoenix";

/** The cheapest object to make and to delete. */
export async function newProject() {
  const schema = z.object({ data: z.object({ id: z.string(), name: z.string() }) });
  return (await phoenix.rest(schema, "/v1/projects", { method: "POST", body: { name: uniqueName("project") } })).data;
}

export async function projectExists(name: string) {
  const query = "query($name: String!) { found: getProjectByName(name: $name) { id } }";
  return (await phoenix.graphql(z.object({ found: z.unknown() }), query, { name })).found !== null;
}

/** A script that proposes to delete a project. */
export function proposeDelete({ id }: { id: string }) {
  return `propose graphql '${JSON.stringify({ query: `mutation { deleteProject(id: "${id}") { __typename } }` })}'`;
}
