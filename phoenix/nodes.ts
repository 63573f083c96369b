import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "./client";

export const namedSchema = z.object({ id: z.string(), name: z.string() });

export type Named = z.infer<typeof namedSchema>;

/** A GraphQL connection, as the list of its nodes. */
export function nodesOf<Node>(node: z.ZodType<Node>): z.ZodType<Node[]> {
  return z.object({ edges: z.array(z.object({ node })) }).transform(({ edges }) => edges.map((edge) => edge.node));
}

/** `Span` for the node id of a span, and nothing for text that is no node id. */
export function nodeTypeOf(id: string): string | undefined {
  return z.base64().safeParse(id).success ? /^([A-Z]\w*):\d+$/.exec(atob(id))?.[1] : undefined;
}

export async function readNode<Node>(
  phoenix: PhoenixClient,
  id: string,
  fields: string,
  schema: z.ZodType<Node>,
): Promise<Node> {
  const query = `query($id: ID!) { node(id: $id) { ... on ${nodeTypeOf(id)} { ${fields} } } }`;
  return (await phoenix.graphql(z.object({ node: schema }), query, { id })).node;
}

/** Sends a mutation whose one argument is `input`, and whose result is not needed. */
export async function mutate(phoenix: PhoenixClient, name: string, inputType: string, input: unknown): Promise<void> {
  await phoenix.graphql(z.unknown(), `mutation($input: ${inputType}!) { ${name}(input: $input) { __typename } }`, {
    input,
  });
}

type NamedType = "dataset" | "prompt";

const MAX_LISTED = 10_000;
const NAMES_SHOWN = 20;

async function listNamed(phoenix: PhoenixClient, type: NamedType, containing?: string): Promise<Named[]> {
  const filterType = type === "dataset" ? "DatasetFilter" : "PromptFilter";
  const query = `query($filter: ${filterType}) { found: ${type}s(first: ${MAX_LISTED}, filter: $filter) { edges { node { id name } } } }`;
  // Phoenix matches with LIKE, where a backslash may escape and `_` stands for any character.
  const filter = containing ? { col: "name", value: containing.replaceAll("\\", "_") } : undefined;
  return (await phoenix.graphql(z.object({ found: nodesOf(namedSchema) }), query, { filter })).found;
}

/** By its exact name or its node id. */
export async function lookUpNamed(
  phoenix: PhoenixClient,
  type: NamedType,
  nameOrId: string,
): Promise<Named | undefined> {
  const isId = nodeTypeOf(nameOrId)?.toLowerCase() === type;
  const found = await listNamed(phoenix, type, isId ? undefined : nameOrId);
  return found.find(({ id, name }) => (isId ? id : name) === nameOrId);
}

/** The same, and failing that by its name in any letter case. */
export async function findNamed(phoenix: PhoenixClient, type: NamedType, nameOrId: string): Promise<Named> {
  return (await lookUpNamed(phoenix, type, nameOrId)) ?? pickByName(await listNamed(phoenix, type), type, nameOrId);
}

/** The one that has this name in any letter case. Throws with the names that there are. */
export function pickByName<Item extends Named>(all: Item[], noun: string, typed: string): Item {
  const wanted = typed.trim().toLowerCase();
  const [match, another] = all.filter(({ name }) => name.toLowerCase() === wanted);
  if (match && !another) return match;
  const similar = all.filter(({ name }) => name.toLowerCase().includes(wanted));
  const names = (similar.length > 0 ? similar : all).map(({ name }) => name);
  const more = names.length > NAMES_SHOWN ? `, and ${names.length - NAMES_SHOWN} more` : "";
  const advice =
    names.length > 0 ? `Try: ${names.slice(0, NAMES_SHOWN).join(", ")}${more}.` : `This Phoenix has no ${noun}s yet.`;
  throw new PerchError("not-found", `There is no ${noun} "${typed}". ${advice}`);
}

/** Tells versions of Phoenix apart by what they can do. */
export async function hasType(phoenix: PhoenixClient, name: string): Promise<boolean> {
  const query = "query($name: String!) { type: __type(name: $name) { name } }";
  return (await phoenix.graphql(z.object({ type: z.unknown() }), query, { name })).type !== null;
}
