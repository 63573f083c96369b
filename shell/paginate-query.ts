import { type DocumentNode, type FieldNode, Kind, print, visit } from "graphql";
import { z } from "zod";
import { megabytes } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { UsageError } from "./command";
import { MAX_RESULT_BYTES } from "./limits";

const PAGE_KEY = "perchPage";
const CURSOR_VARIABLE = "perchCursor";

interface Connection {
  edges: unknown[];
  [PAGE_KEY]?: { hasNextPage: boolean; endCursor: string | null };
}

const name = (value: string) => ({ kind: Kind.NAME, value }) as const;
const field = (value: string): FieldNode => ({ kind: Kind.FIELD, name: name(value) });

const PAGE_INFO: FieldNode = {
  ...field("pageInfo"),
  alias: name(PAGE_KEY),
  selectionSet: { kind: Kind.SELECTION_SET, selections: [field("hasNextPage"), field("endCursor")] },
};

/** The outermost field that selects `edges`. */
function findPagedField(document: DocumentNode): FieldNode {
  const found: FieldNode[] = [];
  visit(document, {
    Field(node) {
      const selectsEdges = node.selectionSet?.selections.some(
        (child) => child.kind === Kind.FIELD && child.name.value === "edges" && !child.alias,
      );
      if (!selectsEdges) return undefined;
      found.push(node);
      return false;
    },
  });
  const [paged] = found;
  if (paged && found.length === 1) return paged;
  throw new UsageError(
    `--paginate needs one outermost list with edges { node { … } }, and the query has ${found.length}.`,
  );
}

/** Makes the query ask for its page info and take a cursor, by the variable that it has for that or by a new one. */
function preparePaging(document: DocumentNode): { query: string; cursorName: string; start?: string } {
  const paged = findPagedField(document);
  const after = paged.arguments?.find((argument) => argument.name.value === "after")?.value;
  const ownVariable = after?.kind === Kind.VARIABLE ? after.name.value : undefined;
  const variable = { kind: Kind.VARIABLE, name: name(ownVariable ?? CURSOR_VARIABLE) } as const;
  const definition = {
    kind: Kind.VARIABLE_DEFINITION,
    variable,
    type: { kind: Kind.NAMED_TYPE, name: name("String") },
  };
  const pagedAfterCursor = {
    ...paged,
    arguments: [
      ...(paged.arguments ?? []).filter(({ value }) => value !== after),
      { kind: Kind.ARGUMENT, name: name("after"), value: variable },
    ],
    selectionSet: { kind: Kind.SELECTION_SET, selections: [...(paged.selectionSet?.selections ?? []), PAGE_INFO] },
  };
  const query = visit(document, {
    Field: (node) => (node === paged ? pagedAfterCursor : undefined),
    OperationDefinition: {
      leave: (node) =>
        ownVariable ? undefined : { ...node, variableDefinitions: [...(node.variableDefinitions ?? []), definition] },
    },
  });
  return {
    query: print(query),
    cursorName: variable.name.value,
    start: after?.kind === Kind.STRING ? after.value : undefined,
  };
}

function findConnections(value: unknown): Connection[] {
  if (typeof value !== "object" || value === null) return [];
  return PAGE_KEY in value ? [value as Connection] : Object.values(value).flatMap(findConnections);
}

/** The query's data, with the edges of all pages in its outermost list. */
export async function fetchAllPages(
  phoenix: PhoenixClient,
  document: DocumentNode,
  variables: object,
): Promise<unknown> {
  const { query, cursorName, start } = preparePaging(document);
  const pages: unknown[][] = [];
  let size = 0;
  for (let cursor = start; ;) {
    const data = await phoenix.graphql(z.unknown(), query, { ...variables, ...(cursor && { [cursorName]: cursor }) });
    const [connection, another] = findConnections(data);
    if (another)
      throw new UsageError(
        "--paginate follows one list, and this one repeats within another. Query its parents one by one.",
      );
    if (!connection) return data;
    size += JSON.stringify(connection.edges).length;
    if (size > MAX_RESULT_BYTES) {
      throw new PerchError(
        "invalid",
        `the pages come to over ${megabytes(MAX_RESULT_BYTES)}. Select fewer fields, or filter.`,
      );
    }
    pages.push(connection.edges);
    const page = connection[PAGE_KEY];
    if (!page?.hasNextPage || !page.endCursor) {
      connection.edges = pages.flat();
      delete connection[PAGE_KEY];
      return data;
    }
    if (page.endCursor === cursor)
      throw new PerchError("phoenix-failed", "this list ignores its cursor. Drop --paginate and raise `first`.");
    cursor = page.endCursor;
  }
}
