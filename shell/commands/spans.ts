import { SPAN_FIELDS } from "@/phoenix/listing/span-fields";
import { spanLister } from "@/phoenix/listing/spans";
import { defineListCommand } from "@/shell/listing/list-command";

/** Python's words, and the names that a span filter knows. */
const KNOWN_NAMES =
  /^(and|or|not|in|is|None|True|False|str|int|float|name|span_kind|(trace|span|parent)_id|parent_span|status_(code|message)|latency_ms|(start|end)_time|events|attributes|metadata|(trace_)?annotations|evals|(in|out)put\.value|llm\.(model_name|token_count\.(total|prompt|completion))|tool\.name|(session|user)\.id)$/;

/** Phoenix takes any name that it does not know for an attribute, so a typo is valid and matches nothing. */
function explainNoMatch(filter: string): string {
  const code = filter.replace(/"[^"]*"|'[^']*'/g, "''");
  const unknown = [...new Set(code.match(/(?<![\w.])[a-z_][\w.]*/gi))].filter((name) => !KNOWN_NAMES.test(name));
  return unknown.length > 0
    ? `no span matches. Phoenix reads ${unknown.join(", ")} as an attribute: if that is a typo, see spans --help for the names.`
    : "no span matches. If one should, check the spelling of the filter's values and keys: spans --limit 1 --fields +attributes";
}

export default defineListCommand({
  on: "spans",
  lister: spanLister,
  fields: SPAN_FIELDS,
  defaultFields: ["trace_id", "span_id", "name", "span_kind", "status_code", "start_time", "latency_ms"],
  hasAttributes: true,
  explainNoMatch,
  details: `Any attribute by its dotted path, such as llm.model_name or tool.name.

A filter is a Python expression (==, and, or, not, in, is None):
  span_kind == 'LLM' and latency_ms > 1000    status_code == 'ERROR'    parent_id is None    trace_id == 'HEX'
  name in ['a', 'b']    'refund' in input.value    llm.token_count.total > 2000    metadata['tier'] == 'gold'
  annotations['quality'].score < 0.5

  spans --filter "status_code == 'ERROR'" --count
  spans --filter "span_kind == 'LLM'" --sort latency_ms --limit 5
  spans --filter "span_kind == 'TOOL'" | jq -r .name | sort | uniq -c | sort -rn`,
});
