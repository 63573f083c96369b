import { type DocumentNode, Kind, OperationTypeNode, parse } from "graphql";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { parseJsonObject } from "@/shell/arguments";
import { defineCommand, jsonLines, UsageError } from "@/shell/command";
import { fetchAllPages } from "@/shell/paginate-query";

function parseQuery(text: string): DocumentNode {
  let document: DocumentNode;
  try {
    document = parse(text);
  } catch (error) {
    // A GraphQLError prints itself with the place of the mistake.
    throw new UsageError(String(error));
  }
  const operations = document.definitions.filter((definition) => definition.kind === Kind.OPERATION_DEFINITION);
  const refused = operations.find(({ operation }) => operation !== OperationTypeNode.QUERY);
  if (refused) throw new PerchError("invalid", `a ${refused.operation} is refused: this command only reads.`);
  if (operations.length !== 1)
    throw new UsageError(`give one query, not ${operations.length}. Aliases put several lookups in one.`);
  return document;
}

function pointToSchema(error: unknown): never {
  if (
    !(error instanceof PerchError) ||
    !/Cannot query field|Unknown (argument|type)|is not defined by type/.test(error.message)
  )
    throw error;
  throw new PerchError(
    error.kind,
    `${error.message}\nLook the type up: sed -n '/^type Project /,/^}/p' /phoenix/schema.graphql`,
  );
}

export default defineCommand({
  summary:
    "Runs a GraphQL query (an argument, a file or stdin) on Phoenix and prints its `data` object. It refuses mutations.",
  usage: "[options] QUERY",
  flags: {
    vars: { value: "JSON", help: "The query's variables" },
    paginate: { help: "Fetch every page of the outermost list of `edges`; the query needs no cursor or pageInfo" },
  },
  details: `The schema is /phoenix/schema.graphql. Phoenix allows \`first\` up to 1000, a depth of 20 and 50 aliases.
  phoenix-gql --paginate '{ datasets(first: 100) { edges { node { id name } } } }' | jq -c '.datasets.edges[].node'
  phoenix-gql 'query($name: String!) { getProjectByName(name: $name) { id traceCount } }' --vars '{"name": "shop"}'`,
  async run({ args, flags }, { phoenix, readQuery }) {
    const variables = parseJsonObject("--vars", flags.vars ?? "{}");
    const query = await readQuery(args);
    const document = parseQuery(query);
    const data = flags.paginate
      ? fetchAllPages(phoenix, document, variables)
      : phoenix.graphql(z.unknown(), query, variables);
    return jsonLines([await data.catch(pointToSchema)]);
  },
});
