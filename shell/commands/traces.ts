import { TRACE_FIELDS, traceLister } from "@/phoenix/listing/traces";
import type { Command } from "@/shell/command";
import { compareCommand } from "@/shell/compare/command";
import { defineListCommand } from "@/shell/listing/list-command";

const list = defineListCommand({
  on: "traces",
  lister: traceLister,
  fields: TRACE_FIELDS,
  defaultFields: ["trace_id", "name", "start_time", "latency_ms", "num_spans", "error_count", "token_count_total"],
  hasAttributes: false,
  details: `name, input, output, metadata and span_id are the root span's.

A filter is a Python expression (==, and, or, not, in), with other names than a span filter's:
  error_count > 0    latency_ms > 30000    num_spans > 20    token_count_total > 10000    total_cost > 0.01
  'refund' in input    trace_annotations['quality'].score < 0.5
  any(s.name == 'search' and s.status_code == 'ERROR' for s in spans)

  traces --filter 'error_count > 0' --count
  traces --sort latency_ms --limit 10`,
});

export default { ...list, subcommands: { compare: compareCommand } } satisfies Command;
