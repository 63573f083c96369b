import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { followPages, PAGE_INFO, pageOf } from "@/phoenix/pages";

const projectSchema = z.object({
  id: z.string(),
  name: z.string(),
  startTime: z.string().nullable(),
  endTime: z.string().nullable(),
});

/** `startTime` and `endTime` bound its traces. */
export type Project = z.infer<typeof projectSchema>;

const PROJECT_FIELDS = "id name startTime endTime";
const NAMES_SHOWN = 20;

export async function listProjects(phoenix: PhoenixClient): Promise<Project[]> {
  const schema = z.object({ projects: pageOf(projectSchema) });
  const query = `query($after: String) { projects(first: 1000, after: $after) { edges { node { ${PROJECT_FIELDS} } } ${PAGE_INFO} } }`;
  const pages = followPages(async (after) => (await phoenix.graphql(schema, query, { after })).projects);
  return (await Array.fromAsync(pages)).flat();
}

/** By its name or its node id, and failing that by its name in any letter case. */
export async function findProject(phoenix: PhoenixClient, nameOrId: string): Promise<Project> {
  const query = nameOrId.startsWith(btoa("Projec"))
    ? `query($key: ID!) { project: node(id: $key) { ... on Project { ${PROJECT_FIELDS} } } }`
    : `query($key: String!) { project: getProjectByName(name: $key) { ${PROJECT_FIELDS} } }`;
  const { project } = await phoenix.graphql(z.object({ project: projectSchema.nullable() }), query, { key: nameOrId });
  if (project) return project;

  const all = await listProjects(phoenix);
  const wanted = nameOrId.trim().toLowerCase();
  const [match, another] = all.filter(({ name }) => name.toLowerCase() === wanted);
  if (match && !another) return match;
  const similar = all.filter(({ name }) => name.toLowerCase().includes(wanted));
  const names = (similar.length > 0 ? similar : all).map(({ name }) => name);
  const more = names.length > NAMES_SHOWN ? `, and ${names.length - NAMES_SHOWN} more` : "";
  throw new PerchError(
    "not-found",
    `there is no project "${nameOrId}". Try: ${names.slice(0, NAMES_SHOWN).join(", ")}${more}.`,
  );
}

/** Phoenix's reason for refusing a filter, if it does. */
export async function checkFilter(
  phoenix: PhoenixClient,
  project: Project,
  on: "Span" | "Trace" | "Session",
  condition: string,
): Promise<string | undefined> {
  const { node } = await phoenix.graphql(
    z.object({ node: z.object({ check: z.object({ isValid: z.boolean(), errorMessage: z.string().nullable() }) }) }),
    `query($id: ID!, $condition: String!) { node(id: $id) { ... on Project {
      check: validate${on}FilterCondition(condition: $condition) { isValid errorMessage } } } }`,
    { id: project.id, condition },
  );
  return node.check.isValid ? undefined : (node.check.errorMessage ?? "it is not valid");
}
