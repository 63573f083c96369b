import { round } from "es-toolkit";
import { get } from "es-toolkit/compat";
import type { SpanNode } from "./span-pages";

/** A column of a listing: what to select on a GraphQL span, and how to read it. */
export interface Field {
  select: string;
  read(span: SpanNode): unknown;
}

/** The value at a dotted path. */
export function fieldAt<Value>(path: string, convert: (value: Value) => unknown = (value) => value): Field {
  return {
    select: path.split(".").reduceRight((inner, name) => `${name} { ${inner} }`),
    read(span) {
      const value = get(span, path);
      return value == null ? null : convert(value as Value);
    },
  };
}

/** In UTC and of one length, so that times sort as text. */
export function isoTime(time: string): string {
  return new Date(time).toISOString();
}

/** Phoenix keeps microseconds, which `Date` would drop. */
export function millisecondsBetween(start: string, end: string): number {
  const belowMillisecond = (time: string): number => Number(`0.${/\.\d{3}(\d+)/.exec(time)?.[1] ?? 0}`);
  return round(Date.parse(end) - Date.parse(start) + belowMillisecond(end) - belowMillisecond(start), 1);
}

export function annotationsAt(path: string): Field {
  const select = path.split(".").reduceRight((inner, name) => `${name} { ${inner} }`, "name label score explanation");
  return { ...fieldAt(path), select };
}

export function readFields<Source>(
  fields: [name: string, { read(source: Source): unknown }][],
  source: Source,
): Record<string, unknown> {
  return Object.fromEntries(fields.map(([name, { read }]) => [name, read(source)]));
}
