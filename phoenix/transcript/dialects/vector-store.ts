import { readDocuments, readQuery } from "@/phoenix/transcript/documents";
import type { Dialect } from "@/phoenix/transcript/types";
import { at, isFields, listOf, nested } from "@/phoenix/transcript/values";

/** A vector store's own span, which is often the only one that has the documents' ids and scores. */
export const vectorStore: Dialect = (attributes) => {
  const documents = at(attributes, "db.query.retrieved_documents");
  if (!documents) return undefined;
  return {
    type: "retrieval",
    input: readQuery(at(attributes, "db.query.text")),
    output: readDocuments(listOf(documents).map((document) => (isFields(document) ? nested(document) : document))),
  };
};
