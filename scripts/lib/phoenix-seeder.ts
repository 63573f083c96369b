import { chunk } from "es-toolkit";
import { z } from "zod";
import { PhoenixClient } from "@/phoenix/client";
import type { Message, Span } from "./trace-builder";
import { waitFor } from "./wait";

export interface Example {
  input: object;
  output?: object;
  metadata?: object;
}

export interface Dataset {
  id: string;
  name: string;
  versionId: string;
  exampleIds: string[];
}

export interface Run {
  output: unknown;
  error?: string;
  traceId?: string;
  /** Scores by evaluator name. */
  scores?: Record<string, number>;
}

export interface Project {
  id: string;
  name: string;
  /** Its page in Phoenix, below the root path. */
  path: string;
}

const SPANS_PER_REQUEST = 500;
const STORE_TIMEOUT_MS = 240_000;

const projectSchema = z.object({
  id: z.string(),
  spanCount: z.number(),
  traceCount: z.number(),
  endTime: z.string().nullable(),
});
const created = z.object({ data: z.object({ id: z.string() }) });

export function clientFor(baseUrl: string, apiKey?: string): PhoenixClient {
  const authorization = apiKey ? [["authorization", `Bearer ${apiKey}`] as [string, string]] : [];
  return new PhoenixClient({
    baseUrl,
    fetch: (url, init) => fetch(url, { ...init, headers: [...new Headers(init?.headers), ...authorization] }),
  });
}

/** Writes samples and test data to a Phoenix. Each method resolves once its data can be read back. */
export class PhoenixSeeder {
  readonly client: PhoenixClient;

  constructor(
    readonly url: string,
    apiKey?: string,
  ) {
    this.client = clientFor(url, apiKey);
  }

  async findProject(name: string): Promise<(Project & z.infer<typeof projectSchema>) | undefined> {
    const { found } = await this.client.graphql(
      z.object({ found: projectSchema.nullable() }),
      "query ($name: String!) { found: getProjectByName(name: $name) { id spanCount: recordCount traceCount endTime } }",
      { name },
    );
    return found ? { ...found, name, path: `/projects/${found.id}` } : undefined;
  }

  loadSpans = async (project: string, spans: Span[]): Promise<Project> => {
    const path = `/v1/projects/${encodeURIComponent(project)}/spans`;
    for (const data of chunk(spans, SPANS_PER_REQUEST)) {
      const send = (): Promise<boolean> =>
        this.post(z.unknown(), path, { data }).then(
          () => true,
          (error: Error) => (error.message.includes("HTTP 503") ? false : Promise.reject(error)),
        );
      await waitFor("room in Phoenix's span queue", send, STORE_TIMEOUT_MS);
    }
    // Phoenix stores its queue in order.
    const last = spans.at(-1);
    if (last)
      await waitFor("Phoenix to store the spans", () => this.spanNodeId(last.context.span_id), STORE_TIMEOUT_MS);
    return waitFor(`project ${project}`, () => this.findProject(project));
  };

  /** The Relay id of a span, as in `selectedSpanNodeId`, or nothing while it is not stored. */
  spanNodeId = async (spanId: string): Promise<string | undefined> => {
    const { span } = await this.client.graphql(
      z.object({ span: z.object({ id: z.string() }).nullable() }),
      "query ($spanId: String!) { span: getSpanByOtelId(spanId: $spanId) { id } }",
      { spanId },
    );
    return span?.id;
  };

  createDataset = async (name: string, examples: Example[]): Promise<Dataset> => {
    const uploaded = z.object({ data: z.object({ dataset_id: z.string(), version_id: z.string() }) });
    const { data } = await this.post(uploaded, "/v1/datasets/upload?sync=true", {
      action: "create",
      name,
      inputs: examples.map(({ input }) => input),
      outputs: examples.map(({ output }) => output ?? {}),
      metadata: examples.map(({ metadata }) => metadata ?? {}),
    });
    const stored = await this.client.rest(
      z.object({ data: z.object({ examples: z.array(z.object({ id: z.string() })) }) }),
      `/v1/datasets/${data.dataset_id}/examples`,
    );
    const exampleIds = stored.data.examples.map(({ id }) => id);
    return { id: data.dataset_id, name, versionId: data.version_id, exampleIds };
  };

  /** `runs` pairs with the dataset's examples, in order. */
  createExperiment = async (
    dataset: Pick<Dataset, "id" | "exampleIds">,
    name: string,
    runs: Run[],
  ): Promise<{ id: string; name: string }> => {
    const { data: experiment } = await this.post(created, `/v1/datasets/${dataset.id}/experiments`, { name });
    const times = { start_time: new Date(Date.now() - 900).toISOString(), end_time: new Date().toISOString() };
    for (const [index, { output, error, traceId, scores = {} }] of runs.entries()) {
      const { data: run } = await this.post(created, `/v1/experiments/${experiment.id}/runs`, {
        dataset_example_id: dataset.exampleIds[index],
        repetition_number: 1,
        trace_id: traceId,
        output,
        error,
        ...times,
      });
      for (const [evaluator, score] of Object.entries(scores)) {
        const evaluation = { experiment_run_id: run.id, name: evaluator, annotator_kind: "CODE", result: { score } };
        await this.post(created, "/v1/experiment_evaluations", { ...evaluation, ...times });
      }
    }
    return { id: experiment.id, name };
  };

  /** A second call with the same name adds a version. Variables are written `{{name}}`. */
  createPrompt = async (
    name: string,
    messages: Message[],
  ): Promise<{ id: string; name: string; versionId: string }> => {
    const { data: version } = await this.post(created, "/v1/prompts", {
      prompt: { name },
      version: {
        model_provider: "OPENAI",
        model_name: "gpt-4o-mini",
        template: { type: "chat", messages },
        template_type: "CHAT",
        template_format: "MUSTACHE",
        invocation_parameters: { type: "openai", openai: {} },
      },
    });
    const { prompts } = await this.client.graphql(
      z.object({
        prompts: z.object({ edges: z.array(z.object({ node: z.object({ id: z.string(), name: z.string() }) })) }),
      }),
      "query ($name: String!) { prompts(filter: { col: name, value: $name }) { edges { node { id name } } } }",
      { name },
    );
    const prompt = prompts.edges.find(({ node }) => node.name === name);
    if (!prompt) throw new Error(`Phoenix does not list the new prompt ${name}.`);
    return { ...prompt.node, versionId: version.id };
  };

  private post<Data>(schema: z.ZodType<Data>, path: string, body: unknown): Promise<Data> {
    return this.client.rest(schema, path, { method: "POST", body });
  }
}
