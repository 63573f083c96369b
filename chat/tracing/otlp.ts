// The messages of OTLP's `ExportTraceServiceRequest`, by their field numbers. Phoenix takes only protobuf.
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { concatUint8Arrays, hexToUint8Array, stringToUint8Array } from "uint8array-extras";
import type { FinishedSpan } from "./finish";

type Bytes = Uint8Array<ArrayBuffer>;

const STATUS_CODES = { UNSET: 0, OK: 1, ERROR: 2 };
const INTERNAL_KIND = 1;

const tagged = (field: number, type: WireType): BinaryWriter => new BinaryWriter().tag(field, type);
const nested = (field: number, ...content: Uint8Array[]): Bytes =>
  tagged(field, WireType.LengthDelimited).bytes(concatUint8Arrays(content)).finish();
const text = (field: number, value: string): Bytes => nested(field, stringToUint8Array(value));
const id = (field: number, hex: string): Bytes => nested(field, hexToUint8Array(hex));
const integer = (field: number, value: number): Bytes =>
  tagged(field, WireType.Varint).int64(Math.round(value)).finish();
const time = (field: number, ms: number): Bytes =>
  tagged(field, WireType.Bit64)
    .fixed64(BigInt(ms) * 1_000_000n)
    .finish();

function keyValues(field: number, attributes: FinishedSpan["attributes"]): Bytes[] {
  return Object.entries(attributes).map(([key, value]) =>
    nested(field, text(1, key), nested(2, typeof value === "string" ? text(1, value) : integer(3, value))),
  );
}

function spanFields(span: FinishedSpan): Bytes[] {
  return [
    id(1, span.traceId),
    id(2, span.id),
    id(4, span.parentId ?? ""),
    text(5, span.name),
    integer(6, INTERNAL_KIND),
    time(7, span.startedAt),
    time(8, span.endedAt),
    ...keyValues(9, { "openinference.span.kind": span.kind, ...span.attributes }),
    nested(15, text(2, span.statusMessage), integer(3, STATUS_CODES[span.status])),
  ];
}

export function toOtlp(project: string, spans: readonly FinishedSpan[]): Bytes {
  const resource = nested(1, ...keyValues(1, { "service.name": "perch", "openinference.project.name": project }));
  const scope = nested(1, text(1, "perch"));
  const scopeSpans = nested(2, scope, ...spans.map((span) => nested(2, ...spanFields(span))));
  return nested(1, resource, scopeSpans);
}
