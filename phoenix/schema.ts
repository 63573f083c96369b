import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery, printSchema } from "graphql";
import { z } from "zod";
import type { PhoenixClient } from "./client";

/** This Phoenix's GraphQL schema, in the schema language. */
export async function fetchSchema(phoenix: PhoenixClient): Promise<string> {
  const introspection = await phoenix.graphql(z.custom<IntrospectionQuery>(), getIntrospectionQuery());
  return `${printSchema(buildClientSchema(introspection))}\n`;
}
