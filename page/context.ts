import { z } from "zod";

export const pageObjectSchema = z.object({
  type: z.enum([
    "project",
    "trace",
    "span",
    "session",
    "dataset",
    "example",
    "experiment",
    "prompt",
    "prompt-version",
    "evaluator",
  ]),
  /** A GraphQL node id, but for a trace: its OpenTelemetry hex id. */
  id: z.string(),
  name: z.string().optional(),
});

const promptMessageSchema = z.object({ role: z.string(), content: z.string() });

/** What the user is looking at. Removing a chip removes its field, or its entry of `objects`. */
export const pageContextSchema = z.object({
  /** Origin and root path of the Phoenix, with no trailing slash. */
  baseUrl: z.string(),
  /** The kind of page, such as `spans`, `trace`, `compare-experiments` or `playground`. */
  view: z.string(),
  /** Outermost first. Of compared experiments, the first is the base. */
  objects: z.array(pageObjectSchema),
  /** ISO times. No `end` means "until now"; `key` is the picker's own name for a live range, such as `7d`. */
  timeRange: z.object({ key: z.string().optional(), start: z.string(), end: z.string().optional() }).optional(),
  filter: z.object({ on: z.enum(["spans", "traces", "sessions"]), condition: z.string() }).optional(),
  selectedRows: z.array(pageObjectSchema).optional(),
  selectedText: z.string().optional(),
  playground: z
    .object({
      instances: z.array(z.object({ id: z.number(), model: z.string(), messages: z.array(promptMessageSchema) })),
      variables: z.record(z.string(), z.string()),
    })
    .optional(),
  evaluatorForm: z
    .object({ kind: z.enum(["llm", "code"]), name: z.string(), messages: z.array(promptMessageSchema).optional() })
    .optional(),
});

const { shape } = pageContextSchema;

/** A field that another version of Phoenix fills with something else is dropped, and the rest kept. */
export const tolerantContextSchema = pageContextSchema.extend({
  timeRange: shape.timeRange.catch(undefined),
  filter: shape.filter.catch(undefined),
  selectedRows: shape.selectedRows.catch(undefined),
  playground: shape.playground.catch(undefined),
  evaluatorForm: shape.evaluatorForm.catch(undefined),
});

export type PageObject = z.infer<typeof pageObjectSchema>;
export type PageContext = z.infer<typeof pageContextSchema>;
