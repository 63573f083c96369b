import type { PageContext, PageObject } from "./context";

/** One removable piece of the page's context, as the user sees it. */
export interface Chip {
  key: string;
  /** What it is, such as "Project" or "Filter". */
  kind: string;
  label: string;
}

const SHORT_ID_LENGTH = 8;

const OBJECT_KINDS: Record<PageObject["type"], string> = {
  project: "Project",
  trace: "Trace",
  span: "Span",
  session: "Session",
  dataset: "Dataset",
  example: "Example",
  experiment: "Experiment",
  prompt: "Prompt",
  "prompt-version": "Prompt version",
  evaluator: "Evaluator",
};

const objectKey = ({ type, id }: PageObject): string => `${type}:${id}`;

export function chipsOf(context: PageContext): Chip[] {
  const { objects, timeRange, filter, selectedRows, selectedText, playground, evaluatorForm } = context;
  const chips: (Chip | undefined)[] = [
    ...objects.map((object) => ({
      key: objectKey(object),
      kind: OBJECT_KINDS[object.type],
      label: object.name ?? object.id.slice(0, SHORT_ID_LENGTH),
    })),
    timeRange && { key: "timeRange", kind: "Time", label: timeRange.key ? `last ${timeRange.key}` : "custom range" },
    filter && { key: "filter", kind: "Filter", label: filter.condition },
    selectedRows && { key: "selectedRows", kind: "Rows", label: `${selectedRows.length} selected` },
    selectedText ? { key: "selectedText", kind: "Text", label: selectedText } : undefined,
    playground && { key: "playground", kind: "Playground", label: "prompts" },
    evaluatorForm && { key: "evaluatorForm", kind: "Evaluator form", label: evaluatorForm.name || "new" },
  ];
  return chips.filter((chip) => chip !== undefined);
}

export function withoutChips(context: PageContext, removedKeys: ReadonlySet<string>): PageContext {
  return {
    ...context,
    ...Object.fromEntries(Object.keys(context).flatMap((key) => (removedKeys.has(key) ? [[key, undefined]] : []))),
    objects: context.objects.filter((object) => !removedKeys.has(objectKey(object))),
  };
}
