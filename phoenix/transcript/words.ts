import type { Annotation } from "./types";

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)}ms` : `${Number((milliseconds / 1000).toFixed(1))}s`;
}

/** Keeps the start and the end of a long text, and says how much is left out between them. */
export function clipMiddle(text: string, length: number): string {
  const note = ` […${text.length - length} characters left out…] `;
  if (text.length <= length + note.length) return text;
  const head = Math.ceil(length * 0.6);
  return (text.slice(0, head) + note + text.slice(text.length - (length - head))).toWellFormed();
}

export function describeAnnotation({ name, annotatorKind, label, score, explanation }: Annotation): string {
  const result = [label, typeof score === "number" && `score ${score}`, explanation].filter(Boolean).join(", ");
  return `${name} by ${annotatorKind.toLowerCase()}: ${result}`;
}
