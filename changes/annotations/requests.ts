import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { hasType, mutate } from "@/phoenix/nodes";
import { type AnnotationValue, NOTE, type Slot } from "./stored";

const NODE_TYPES = { span: "Span", trace: "Trace", session: "ProjectSession" };

export type Filled = Slot & AnnotationValue;

/** Slots of one route can share a request. */
export function routeOf({ target, document, name }: Slot): string {
  return document === undefined ? `${target.type} ${name === NOTE ? "notes" : "annotations"}` : "documents";
}

/** Phoenix 20.3 has none: it takes notes one by one, marks them all HUMAN, and deletes them as annotations. */
function hasNoteMutations(phoenix: PhoenixClient): Promise<boolean> {
  return hasType(phoenix, "CreateTraceNoteInput");
}

async function putNotes(phoenix: PhoenixClient, type: Slot["target"]["type"], notes: Filled[]): Promise<void> {
  if (await hasNoteMutations(phoenix)) {
    const input = notes.map(({ target, explanation: note, annotatorKind, identifier }) => ({
      [type]: { id: target.id },
      note,
      annotatorKind,
      identifier,
      source: "API",
    }));
    return mutate(phoenix, `create${NODE_TYPES[type]}Notes`, `[Create${NODE_TYPES[type]}NoteInput!]`, input);
  }
  for (const { target, explanation: note, identifier } of notes) {
    await phoenix.rest(z.unknown(), `/v1/${type}_notes`, {
      method: "POST",
      body: { data: { [`${type}_id`]: target.key, note, identifier } },
    });
  }
}

/** Fills slots of one route, whatever they hold. */
export async function putAnnotations(phoenix: PhoenixClient, batch: Filled[]): Promise<void> {
  const {
    target: { type },
    document,
    name,
  } = batch[0] as Filled;
  if (document !== undefined) {
    // REST takes no identifier for a document.
    const input = batch.map(({ target, document, ...fields }) => ({
      ...fields,
      spanId: target.id,
      documentPosition: document,
      source: "API",
    }));
    return mutate(phoenix, "createDocumentAnnotations", "[CreateDocumentAnnotationInput!]", input);
  }
  if (name === NOTE) return putNotes(phoenix, type, batch);
  const data = batch.map(({ target, name, identifier, annotatorKind, label, score, explanation, metadata }) => ({
    [`${type}_id`]: target.key,
    name,
    identifier,
    annotator_kind: annotatorKind,
    result: { label, score, explanation },
    metadata,
  }));
  await phoenix.rest(z.unknown(), `/v1/${type}_annotations`, { method: "POST", query: { sync: true }, body: { data } });
}

/** Deletes annotations that are on the same route as `like`. */
export async function deleteAnnotations(phoenix: PhoenixClient, like: Slot, annotationIds: string[]): Promise<void> {
  const type = like.document === undefined ? NODE_TYPES[like.target.type] : "Document";
  const asNotes = like.name === NOTE && type !== "Document" && (await hasNoteMutations(phoenix));
  if (asNotes || type !== "ProjectSession")
    return mutate(phoenix, `delete${type}${asNotes ? "Notes" : "Annotations"}`, "DeleteAnnotationsInput", {
      annotationIds,
    });
  for (const id of annotationIds) {
    await phoenix.graphql(
      z.unknown(),
      "mutation($id: ID!) { deleteProjectSessionAnnotation(id: $id) { __typename } }",
      { id },
    );
  }
}
