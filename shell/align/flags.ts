import type { FlagValues } from "@/shell/command";

export const DEFAULT_CASES = 200;

export const FLAGS = {
  dataset: { value: "NAME", help: "The judge's dataset (default: the draft's, or the page's)" },
  draft: { value: "JSON", help: "A payload of `propose evaluator`, or its file: an edit, or a new judge. Not saved" },
  annotation: { value: "NAME", help: "Labels: people's annotations on the examples' source spans, or in --project" },
  project: { value: "NAME", help: "With --annotation: this project's spans and traces" },
  field: { value: "PATH", help: "Labels: this field of the examples, such as metadata.verdict" },
  labels: {
    value: "FILE",
    help: "Labels: rows of {label, trace_id | span_id | input, output, reference}; - for stdin",
  },
  output: { value: "PATH", help: "Where an example holds what was labelled, if its own output is the reference" },
  map: { value: "A=B,C=D", help: "People's labels as the judge's, where the words differ" },
  "held-out": { help: "Measure on the held-out cases. Once, when tuning is over" },
  limit: { value: "N", short: "n", help: `At most so many cases (default ${DEFAULT_CASES})` },
  yes: { help: "Accept the cost, in `perch sh` only" },
};

export type Flags = FlagValues<typeof FLAGS>;
