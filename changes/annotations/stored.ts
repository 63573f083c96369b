import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { readTargets, type Target } from "@/phoenix/targets";

/** Phoenix keeps a note as an annotation of this name, with its text as the explanation. */
export const NOTE = "note";

const valueSchema = z.object({
  annotatorKind: z.string(),
  label: z.string().nullable(),
  score: z.number().nullable(),
  explanation: z.string().nullable(),
  metadata: z.record(z.string(), z.unknown()),
});

const storedSchema = valueSchema.extend({
  id: z.string(),
  name: z.string(),
  identifier: z.string(),
  document: z.number().optional(),
  user: z.object({ id: z.string(), username: z.string() }).nullable(),
});

export type AnnotationValue = z.infer<typeof valueSchema>;
export type StoredAnnotation = z.infer<typeof storedSchema>;

/** Phoenix keeps at most one annotation in each. */
export interface Slot {
  target: Target;
  /** The position of one of the span's retrieved documents. */
  document?: number;
  name: string;
  identifier: string;
}

export function slotKey({ target, document, name, identifier }: Slot): string {
  return JSON.stringify([target.id, document, name, identifier]);
}

export function valueIn(stored: StoredAnnotation): AnnotationValue {
  return valueSchema.parse(stored);
}

const FIELDS = "id name identifier annotatorKind label score explanation metadata user { id username }";

const annotatedSchema = z.object({
  id: z.string(),
  annotations: z.array(storedSchema),
  ofDocuments: z.array(storedSchema).default([]),
  numDocuments: z.number().nullish(),
});

export interface Annotated {
  /** Those on a target, or on one of its documents. Nothing if that does not exist. */
  on(place: Pick<Slot, "target" | "document">): StoredAnnotation[] | undefined;
  in(slot: Slot): StoredAnnotation | undefined;
}

export async function readAnnotations(
  phoenix: PhoenixClient,
  places: Pick<Slot, "target" | "document">[],
): Promise<Annotated> {
  const documents = places.some(({ document }) => document !== undefined)
    ? `numDocuments ofDocuments: documentEvaluations { ${FIELDS} document: documentPosition }`
    : "";
  const fieldsOf = (type: string): string =>
    `annotations: ${type}Annotations { ${FIELDS} } ${type === "span" ? documents : ""}`;
  const found = await readTargets(
    phoenix,
    places.map(({ target }) => target),
    fieldsOf,
    annotatedSchema,
  );
  const on: Annotated["on"] = ({ target, document }) => {
    const annotated = found.get(target.id);
    if (document === undefined) return annotated?.annotations;
    return document < (annotated?.numDocuments ?? 0)
      ? annotated?.ofDocuments.filter((one) => one.document === document)
      : undefined;
  };
  return {
    on,
    in: (slot) => on(slot)?.find(({ name, identifier }) => name === slot.name && identifier === slot.identifier),
  };
}
