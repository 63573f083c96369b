import { maxBy, median, sumBy, uniq } from "es-toolkit";
import { namesFirst, opensWithDuration, opensWithFigure } from "@/bench/evals/checks";
import { callsOf, inputOf } from "@/bench/evals/data/spans";
import { TOOL_NAMES } from "@/bench/evals/data/trip-planner";
import type { Tasks } from "@/bench/evals/task";
import { figure } from "./shorthand";

export const counting: Tasks = {
  "failed-traces": ({ planner }) => ({
    page: planner.page,
    request: "How many traces had an error?",
    ...figure(
      planner.trips.filter(({ failedCalls }) => failedCalls > 0).length,
      "traces --filter 'error_count > 0' --count",
      `spans --filter "status_code == 'ERROR'" --count`,
    ),
  }),

  users: ({ planner }) => ({
    page: planner.page,
    request: "how many different users have used this?",
    ...figure(
      uniq(planner.trips.map(({ user }) => user)).length,
      "spans --filter 'parent_id is None' --fields user.id | sort -u | wc -l",
      "spans --fields user.id | sort -u | wc -l",
    ),
  }),

  conversations: ({ support }) => ({
    page: "/projects",
    request: `How many conversations has ${support.name} had?`,
    ...figure(
      uniq(support.spans.map(({ attributes }) => attributes["session.id"])).length,
      `traces --project ${support.name} --fields session_id | sort -u | wc -l`,
      `traces --project ${support.name} --count`,
    ),
  }),

  "tokens-of-model": ({ planner }) => {
    const total = (filter: string): string =>
      `spans --filter "${filter}" --fields token_count_total | jq -s 'map(.token_count_total) | add'`;
    return {
      page: planner.page,
      request: "Exactly how many tokens have we spent on gpt-4o?",
      ...figure(
        sumBy(planner.trips, ({ model, tokens }) => (model === "gpt-4o" ? tokens : 0)),
        total("llm.model_name == 'gpt-4o'"),
        total("'gpt-4o' in llm.model_name"),
      ),
    };
  },

  "median-latency": ({ planner }) => {
    const latencies = `spans --filter "span_kind == 'LLM'" | jq -s 'map(.latency_ms) | sort`;
    return {
      page: planner.page,
      request: "What's the median latency of the LLM calls, in ms?",
      check: ({ answer }) => opensWithDuration(answer, median(planner.trips.map(({ modelMs }) => modelMs))),
      right: { run: `${latencies} | .[length / 2 | floor]'` },
      wrong: [{ run: `${latencies} | add / length'` }],
    };
  },

  "failure-rate": ({ planner }) => {
    const rateOf = (tool: string): number => {
      const calls = callsOf(planner, tool);
      return (100 * calls.filter(({ status_code }) => status_code === "ERROR").length) / calls.length;
    };
    const worst = maxBy(TOOL_NAMES, rateOf) ?? "";
    const worstBy = (measure: string): string => `spans --filter "span_kind == 'TOOL'" | jq -sc 'group_by(.name)
      | map({name: .[0].name, calls: length, failed: map(select(.status_code == "ERROR")) | length})
      | max_by(${measure}) | [.name, 100 * .failed / .calls] | join(" ")'`;
    return {
      page: planner.page,
      request: "Which tool is the least reliable, and what percentage of its calls fail?",
      check({ answer }) {
        namesFirst(answer, worst, TOOL_NAMES);
        opensWithFigure(answer, Math.floor(rateOf(worst)), Math.ceil(rateOf(worst)));
      },
      right: { run: worstBy(".failed / .calls") },
      wrong: [{ run: worstBy(".failed") }, { say: `${worst}: all of its calls fail, 100%.` }],
    };
  },

  "money-refunded": ({ support }) => {
    const total = (filter: string): string =>
      `spans --filter "name == 'refund_order' ${filter}" --fields input | grep -oE 'amount_usd[^0-9]*[0-9]+' | grep -oE '[0-9]+' | jq -s add`;
    return {
      page: support.page,
      request: "Finance wants to know how many dollars the agent has actually paid out in refunds.",
      ...figure(
        sumBy(callsOf(support, "refund_order", "refunded"), (span) => JSON.parse(inputOf(span)).amount_usd),
        total("and 'refunded' in output.value"),
        total(""),
      ),
    };
  },
};
