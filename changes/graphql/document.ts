import {
  buildSchema,
  type DocumentNode,
  type FieldNode,
  type GraphQLInputType,
  type GraphQLSchema,
  getArgumentValues,
  getNullableType,
  getVariableValues,
  isInputObjectType,
  isListType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  OperationTypeNode,
  parse,
  print,
  validate,
} from "graphql";
import { refuse } from "@/changes/refuse";

const MAX_TOKENS = 20_000;

export interface Mutation {
  /** The field's own name, whatever its alias. */
  name: string;
  document: DocumentNode;
  operation: OperationDefinitionNode;
  field: FieldNode;
}

interface IdArgument {
  /** Such as `input.datasetId`. */
  argument: string;
  id: string;
}

function parseDocument(query: string): DocumentNode {
  try {
    return parse(query, { maxTokens: MAX_TOKENS });
  } catch (error) {
    return refuse(error instanceof RangeError ? "The query is nested too deeply." : String(error));
  }
}

/** One field, written out at the top: so the card's title is all that runs, and it cannot succeed by half. */
export function parseMutation(query: string): Mutation {
  const document = parseDocument(query);
  const [operation, another] = document.definitions.filter(({ kind }) => kind !== Kind.FRAGMENT_DEFINITION);
  if (operation?.kind !== Kind.OPERATION_DEFINITION || another || operation.operation !== OperationTypeNode.MUTATION)
    refuse("Give exactly one operation, a mutation. phoenix-gql runs queries.");
  const [field, second] = operation.selectionSet.selections;
  if (field?.kind !== Kind.FIELD || second || field.directives?.length)
    refuse("Give one mutation field, outside any fragment and with no directive. Propose several one by one.");
  return { name: field.name.value, document, operation, field };
}

function idsIn(value: unknown, declared: GraphQLInputType, argument: string): IdArgument[] {
  const type = getNullableType(declared);
  if (value === null || value === undefined) return [];
  if (isListType(type)) return (value as unknown[]).flatMap((item) => idsIn(item, type.ofType, argument));
  if (!isInputObjectType(type)) return type.name === "ID" ? [{ argument, id: String(value) }] : [];
  return Object.values(type.getFields()).flatMap(({ name, type }) =>
    idsIn(Reflect.get(value, name), type, `${argument}.${name}`),
  );
}

function argumentIds(schema: GraphQLSchema, mutation: Mutation, variables: Record<string, unknown>): IdArgument[] {
  const declared = mutation.operation.variableDefinitions ?? [];
  const stray = Object.keys(variables).find((name) => !declared.some(({ variable }) => variable.name.value === name));
  if (stray !== undefined) refuse(`The mutation declares no variable $${stray}.`);
  const { errors, coerced } = getVariableValues(schema, declared, variables, { maxErrors: 5 });
  if (errors) refuse(errors.map(({ message }) => message).join("\n"));
  const definition = schema.getMutationType()?.getFields()[mutation.name];
  if (!definition) refuse(`This Phoenix has no mutation ${mutation.name}.`);
  const values = getArgumentValues(definition, mutation.field, coerced);
  return definition.args.flatMap(({ name, type }) => idsIn(values[name], type, name));
}

export interface CheckedMutation {
  /** Printed anew, without the comments, which could say anything. */
  query: string;
  /** From literals, variables and their defaults. */
  ids: IdArgument[];
  hasName(type: string): boolean;
}

/** Finds the mistakes that Phoenix would, before the user is asked. */
export function checkMutation(mutation: Mutation, variables: Record<string, unknown>, sdl: string): CheckedMutation {
  const schema = buildSchema(sdl, { assumeValid: true });
  const errors = validate(schema, mutation.document, undefined, { maxErrors: 5 });
  if (errors.length > 0) refuse([...errors.map(({ message }) => message), "See /phoenix/schema.graphql."].join("\n"));
  return {
    query: print(mutation.document),
    ids: argumentIds(schema, mutation, variables),
    hasName(name) {
      const type = schema.getType(name);
      return isObjectType(type) && "name" in type.getFields() && type.getInterfaces().some((of) => of.name === "Node");
    },
  };
}
