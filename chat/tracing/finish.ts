import { hideKeyShapes, hideSecrets } from "@/lib/secrets";
import { clip } from "@/lib/text";
import { MAX_TEXT_LENGTH } from "./attributes";
import type { Attributes, Span } from "./span";

/** In characters. At three bytes each it stays under the 4 MB that collectors commonly take. */
const BATCH_LENGTH = 800_000;

/** A span as it leaves Perch. Times are in milliseconds. */
export interface FinishedSpan extends Pick<Span, "id" | "kind" | "name" | "startedAt"> {
  traceId: string;
  parentId?: string;
  endedAt: number;
  status: "UNSET" | "OK" | "ERROR";
  statusMessage: string;
  attributes: Record<string, string | number>;
}

export interface Finishing {
  /** For every span. */
  shared: Attributes;
  secrets: readonly (string | undefined)[];
  turnEndedAt: number;
}

function* finish(span: Span, parentId: string | undefined, finishing: Finishing): Generator<FinishedSpan> {
  const { shared, secrets, turnEndedAt } = finishing;
  // Hidden first: a cut through a key would leave a piece that matches nothing.
  const clean = (text: string): string =>
    clip(hideKeyShapes(hideSecrets(text, secrets)), MAX_TEXT_LENGTH).toWellFormed();
  const { id, kind, name, startedAt, outcome } = span;
  const attributes = Object.entries({ ...shared, ...span.describe(), ...outcome?.describe() }).flatMap(
    ([key, value]) => (value === undefined ? [] : [[key, typeof value === "string" ? clean(value) : value]]),
  );
  yield {
    id,
    kind,
    parentId,
    startedAt,
    traceId: span.trace.id,
    name: clean(name),
    endedAt: outcome?.endedAt ?? Math.max(startedAt, turnEndedAt),
    status: outcome ? (outcome.error === undefined ? "OK" : "ERROR") : "UNSET",
    statusMessage: outcome ? clean(outcome.error ?? "") : "Stopped",
    attributes: Object.fromEntries(attributes),
  };
  for (const child of span.children) yield* finish(child, id, finishing);
}

/** A turn's spans, root first, free of keys and cut to size. A batch is built only when it is asked for. */
export function* finishInBatches(root: Span, finishing: Finishing): Generator<FinishedSpan[]> {
  let batch: FinishedSpan[] = [];
  let length = 0;
  for (const span of finish(root, undefined, finishing)) {
    const own = JSON.stringify(span).length;
    if (batch.length > 0 && length + own > BATCH_LENGTH) {
      yield batch;
      batch = [];
      length = 0;
    }
    batch.push(span);
    length += own;
  }
  yield batch;
}
