import type { Part } from "./types";
import { at, listOf, numberAt, parsed, stringAt, textOf } from "./values";

const SCORE_DIGITS = 4;

/** Retrieved documents, each labelled with its rank, id, score and metadata. */
export function readDocuments(documents: unknown, stage = ""): Part[] {
  return listOf(documents).map((item, index) => {
    const document = at(item, "document") ?? item;
    const id = stringAt(document, "id");
    const score = numberAt(document, "score", "distance");
    const metadata = textOf(parsed(at(document, "metadata")));
    const label = [
      `${stage}rank ${index + 1}`,
      id && `id ${id}`,
      score !== undefined && `score ${Number(score.toPrecision(SCORE_DIGITS))}`,
      metadata !== "{}" && metadata,
    ];
    const content = at(document, "content", "text", "page_content") ?? (id ? "" : document);
    return { kind: "document", label: label.filter(Boolean).join(", "), text: textOf(content) };
  });
}

export function readQuery(query: unknown): Part[] {
  return query === undefined ? [] : [{ kind: "query", text: textOf(query) }];
}
