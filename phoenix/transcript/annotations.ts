import type { Annotation } from "./types";

export function describeAnnotation({ name, annotatorKind, label, score, explanation }: Annotation): string {
  const result = [label, typeof score === "number" && `score ${score}`, explanation].filter(Boolean).join(", ");
  return `${name} by ${annotatorKind.toLowerCase()}: ${result}`;
}
