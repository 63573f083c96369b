import { readTableFile } from "@/lib/table-file";
import type { Named } from "@/phoenix/nodes";
import { type CommandContext, UsageError } from "@/shell/command";
import type { Flags } from "./flags";
import { fromField, fromProject, fromRows, fromSourceSpans, type Labelled } from "./labels";

export async function loadLabels(
  flags: Flags,
  dataset: Named | undefined,
  context: CommandContext,
): Promise<Labelled & { source: string }> {
  const { phoenix } = context;
  const { annotation, project, field, labels, output } = flags;
  if ([annotation, field, labels].filter((source) => source !== undefined).length !== 1 || (project && !annotation))
    throw new UsageError("say where people's labels are, with one of --annotation, --field and --labels.");
  if (output !== undefined && (project || labels)) throw new UsageError("--output is for a dataset's examples.");
  if (labels !== undefined) {
    const { columns, rows, records } = readTableFile(labels, await context.readBytes(labels));
    const keys = columns.map((column) => column.trim().toLowerCase().replace(/[ -]/g, "_"));
    const given = records ?? rows.map((row) => Object.fromEntries(keys.map((key, index) => [key, row[index]])));
    return {
      ...(await fromRows(phoenix, given)),
      source: `rows from ${labels === "-" ? "a pipe" : labels}, taken as people's`,
    };
  }
  const annotations = `people's "${annotation}" annotations`;
  if (annotation && project)
    return { ...(await fromProject(phoenix, project, annotation)), source: `${annotations} in ${project}` };
  if (!dataset) throw new UsageError("give the --dataset, or for annotations the --project, that holds the labels.");
  if (field)
    return {
      ...(await fromField(phoenix, dataset.id, field, output)),
      source: `${field} of "${dataset.name}", taken as people's`,
    };
  return {
    ...(await fromSourceSpans(phoenix, dataset.id, annotation ?? "", output)),
    source: `${annotations} behind "${dataset.name}"`,
  };
}
