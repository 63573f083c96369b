import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { nodeTypeOf, pickByName } from "@/phoenix/nodes";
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

export async function listProjects(phoenix: PhoenixClient): Promise<Project[]> {
  const schema = z.object({ projects: pageOf(projectSchema) });
  const query = `query($after: String) { projects(first: 1000, after: $after) { edges { node { ${PROJECT_FIELDS} } } ${PAGE_INFO} } }`;
  const pages = followPages(async (after) => (await phoenix.graphql(schema, query, { after })).projects);
  return (await Array.fromAsync(pages)).flat();
}

/** By its name or its node id, and failing that by its name in any letter case. */
export async function findProject(phoenix: PhoenixClient, nameOrId: string): Promise<Project> {
  const query =
    nodeTypeOf(nameOrId) === "Project"
      ? `query($key: ID!) { project: node(id: $key) { ... on Project { ${PROJECT_FIELDS} } } }`
      : `query($key: String!) { project: getProjectByName(name: $key) { ${PROJECT_FIELDS} } }`;
  const { project } = await phoenix.graphql(z.object({ project: projectSchema.nullable() }), query, { key: nameOrId });
  return project ?? pickByName(await listProjects(phoenix), "project", nameOrId);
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
