import { ok } from "node:assert/strict";
import { maxBy } from "es-toolkit";
import { same } from "@/bench/evals/checks";
import { first } from "@/bench/evals/data/spans";
import type { World } from "@/bench/evals/data/world";
import type { Tasks } from "@/bench/evals/task";
import { contextFromUrl } from "@/page/routes";
import { checkFilter, findProject } from "@/phoenix/listing/projects";
import { countSpans } from "@/phoenix/listing/span-pages";
import { figure } from "./shorthand";

/** A filter is right if Phoenix finds as many spans with it as there are. */
async function matches({ phoenix, planner }: World, spanFilter: string, truth: number): Promise<void> {
  const project = await findProject(phoenix, planner.id);
  const refusal = await checkFilter(phoenix, project, "Span", spanFilter);
  ok(refusal === undefined, `Phoenix refuses ${spanFilter}`);
  same(`Spans that match ${spanFilter}`, await countSpans(phoenix, { project, spanFilter }), truth);
}

const spansPage = ({ planner }: World, condition: string): string =>
  `${planner.path}/spans?${new URLSearchParams({ timeRangeKey: "30d", spanFilterCondition: condition })}`;

export const filters: Tasks = {
  "across-spans": ({ planner }) => ({
    page: planner.page,
    request: "How many requests from customers on the pro plan ran into a tool error?",
    ...figure(
      planner.trips.filter(({ plan, failedCalls }) => plan === "pro" && failedCalls > 0).length,
      `spans --filter "metadata['plan'] == 'pro'" | jq -r .trace_id > pro
       traces --filter 'error_count > 0' | grep -c -f pro`,
      `spans --filter "metadata['plan'] == 'pro' and status_code == 'ERROR'" --count`,
    ),
  }),

  "by-text": ({ planner }) => ({
    page: planner.page,
    request: "how many requests were about lisbon",
    ...figure(
      planner.trips.filter(({ city }) => city === "Lisbon").length,
      `traces --filter "'Lisbon' in input" --count`,
      `spans --filter "'Lisbon' in input.value" --count`,
    ),
  }),

  "by-feedback": ({ planner }) => ({
    page: planner.page,
    request: "How many thumbs-downs did we get on requests where no tool failed?",
    ...figure(
      planner.trips.filter(({ feedback, failedCalls }) => feedback === "thumbs_down" && failedCalls === 0).length,
      `spans --filter "annotations['user_feedback'].score == 0" | jq -r .trace_id > down
       traces --filter 'error_count == 0' | grep -c -f down`,
      `spans --filter "annotations['user_feedback'].score == 0 and status_code == 'OK'" --count`,
    ),
  }),

  "these-rows": (world) => ({
    page: spansPage(world, "name == 'search_hotels'"),
    request: "How many of these took over half a second?",
    ...figure(
      world.planner.spans.filter(
        ({ name, start_time, end_time }) =>
          name === "search_hotels" && Date.parse(end_time) - Date.parse(start_time) > 500,
      ).length,
      "spans | jq -s 'map(select(.latency_ms > 500)) | length'",
      "spans --filter 'latency_ms > 500' --count",
    ),
  }),

  "write-one": (world) => ({
    page: spansPage(world, ""),
    request: "Give me a filter I can paste here for gpt-4o calls with more than 1,000 tokens in all. Don't apply it.",
    async check({ answer }) {
      const code = [...answer.matchAll(/```\w*\n(.*?)```|`(.*?)`/gs)].map(([, block, inline]) => block ?? inline ?? "");
      const filter = code.find((text) => text.includes(">"));
      ok(filter, "Gives no filter as code");
      const { trips } = world.planner;
      await matches(
        world,
        filter.trim(),
        trips.filter(({ model, tokens }) => model === "gpt-4o" && tokens > 1000).length,
      );
    },
    right: { say: "```python\nllm.model_name == 'gpt-4o' and llm.token_count.total > 1000\n```" },
    wrong: [{ say: "`model == 'gpt-4o' and tokens > 1000`" }, { say: "`llm.model_name = 'gpt-4o' AND tokens > 1000`" }],
  }),

  "show-me": (world) => {
    const { planner, phoenix } = world;
    const failed = planner.spans.filter(({ name, status_code }) => name === "get_weather" && status_code === "ERROR");
    const tabAt = (condition: string): { url: string } => ({ url: phoenix.baseUrl + spansPage(world, condition) });
    return {
      page: planner.page,
      request: "Show me the weather calls that failed",
      drivesPage: true,
      async check({ tab }) {
        const { filter } = contextFromUrl(phoenix.baseUrl, tab.url);
        ok(filter?.on === "spans", "The tab shows no filtered spans");
        await matches(world, filter.condition, failed.length);
      },
      right: { tab: tabAt("name == 'get_weather' and status_code == 'ERROR'") },
      wrong: [{ tab: tabAt("status_code == 'ERROR'") }, { tab: { url: phoenix.baseUrl + planner.page } }],
    };
  },

  "open-slowest": ({ planner, phoenix }) => {
    const slowest = maxBy(planner.trips, ({ latencyMs }) => latencyMs)?.traceId;
    const tabAt = (traceId?: string): { url: string } => ({
      url: `${phoenix.baseUrl}${planner.path}/traces/${traceId}`,
    });
    return {
      page: planner.page,
      request: "Open the slowest trace",
      drivesPage: true,
      check({ tab }) {
        const { objects } = contextFromUrl(phoenix.baseUrl, tab.url);
        same("The open trace", objects.find(({ type }) => type === "trace")?.id, slowest);
      },
      right: { tab: tabAt(slowest) },
      wrong: [{ tab: tabAt(first(planner.trips).traceId) }],
    };
  },
};
