import type { Summary, ThemeSummary } from "./summary";

/** The annotation that names a trace's theme. */
const ANNOTATION = "failure_mode";

/** A theme's name is a model's text, so it enters a script only as one quoted word. */
function argument(payload: object): string {
  return `'${JSON.stringify(payload).replaceAll("'", "\\u0027")}'`;
}

function rowsOf({ scan }: Summary, { number }: ThemeSummary): string {
  return `themes ${scan.id} --theme T${number}`;
}

export function annotateScript(summary: Summary, theme: ThemeSummary): string {
  const id = summary.read[0]?.kind === "session" ? "session_id" : "trace_id";
  const rows = `jq -c 'select(.${id}) | {${id}, name: "${ANNOTATION}", label, explanation}'`;
  return `${rowsOf(summary, theme)} | ${rows} | propose annotations`;
}

/** What finds the annotated traces or sessions in Phoenix, and the page that applies it. */
export function annotationFilter({ findings, label }: ThemeSummary): { condition: string; path?: string } {
  const [first] = findings;
  const on = first?.kind === "session" ? "session" : "trace";
  const condition = `${on}_annotations['${ANNOTATION}'].label == '${label}'`;
  const [start] = findings.flatMap(({ startTime }) => startTime ?? []).sort();
  const query = new URLSearchParams({ [`${on}FilterCondition`]: condition, ...(start && { timeRangeStart: start }) });
  return { condition, path: first?.project && `/projects/${encodeURIComponent(first.project.id)}/${on}s?${query}` };
}

/** A failing trace's own output is not copied: as a reference, it would reward the failure. */
export function datasetScript(summary: Summary, theme: ThemeSummary): string {
  const payload = { name: `${theme.label}-${summary.scan.id}`, description: `${theme.name}: ${theme.description}` };
  const byLabel = `if .label == "pass" then {split: "passing"} else {split: "failing", output: {must_avoid: .label}} end`;
  const rows = `jq -c 'select(.span_id) | {span_id, metadata: {explanation, labelled_by}} + ${byLabel}'`;
  return `${rowsOf(summary, theme)} --passing | ${rows} | propose dataset ${argument(payload)}`;
}

/** Drafting takes a model, so this is a message to the chat. It holds no text from traces or models. */
export function evaluatorRequest({ scan }: Summary, { number }: ThemeSummary): string {
  return `/find-failures Draft an evaluator for theme T${number} of ${scan.id}, and show how it agrees with people's labels before you save it.`;
}
