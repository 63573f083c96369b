import { range } from "es-toolkit";
import { PhoenixSeeder } from "@/scripts/lib/phoenix-seeder";
import { agentSpan, buildTrace, llmSpan, toolSpan } from "@/scripts/lib/trace-builder";
import { callBash, callTool, type Reply, type ScriptedModel } from "@/tests/support/scripted-model";

/** The last words of every answer. */
export const END = "That is all.";

/** A turn that every interface can take, at any size. */
export interface Feature {
  name: string;
  usualSize: number;
  /** Its turn ends at a change that waits for the user. */
  stages?: true;
  /** Seeds Phoenix, and says what the model replies. */
  replies(size: number, phoenix: string): (string | Reply)[] | Promise<(string | Reply)[]>;
}

export const lines = (size: number, line: (number: number) => string): string => range(size).map(line).join("\n");
const words = (count: number): string => "word ".repeat(count);

async function projectOf(phoenix: string, traces: number): Promise<string> {
  const [seeder, name] = [new PhoenixSeeder(phoenix), `bench-${traces}-traces`];
  const missing = range((await seeder.findProject(name))?.traceCount ?? 0, traces);
  const spans = missing.flatMap((order) => buildTrace(agentSpan("agent", { input: `Order ${order}` })).spans);
  if (spans.length > 0) await seeder.loadSpans(name, spans);
  return name;
}

async function traceOf(phoenix: string, spanCount: number): Promise<string> {
  const children = range(spanCount).map((n) =>
    n % 2 ? toolSpan("look_up", { input: { n }, output: words(40) }) : llmSpan(`Question ${n}`, words(40)),
  );
  const { spans, traceId } = buildTrace(agentSpan("agent", { children }));
  await new PhoenixSeeder(phoenix).loadSpans("bench-long-traces", spans);
  return traceId;
}

function answer(name: string, usualSize: number, markdown: (size: number) => string): Feature {
  return { name: `Answer: ${name}`, usualSize, replies: (size) => [`${markdown(size)}\n\n${END}`] };
}

function script(name: string, usualSize: number, write: (size: number, phoenix: string) => Promise<string>): Feature {
  return { name, usualSize, replies: async (size, phoenix) => [callBash(await write(size, phoenix)), END] };
}

function shown(kind: string, axes: object): Feature {
  const rows = (size: number): string => `(echo n,ms; seq ${size} | awk '{ print $1 "," $1 * 37 % 1000 }') > rows.csv`;
  return {
    name: `Show a ${kind}: rows`,
    usualSize: 500,
    replies: (size) => [callBash(rows(size)), callTool("show", { title: kind, kind, file: "rows.csv", ...axes }), END],
  };
}

export const FEATURES: Feature[] = [
  answer("paragraphs", 10, (size) => lines(size, (n) => `**${n}** ${words(50)}\n`)),
  answer("list items", 30, (size) => lines(size, (n) => `- **${n}** ${words(15)}`)),
  answer("table rows", 30, (size) => `|a|b|\n|-|-|\n${lines(size, (n) => `|${n}|${words(15)}|`)}`),
  answer("lines of code", 60, (size) => `\`\`\`\n${lines(size, (n) => `print("Line ${n} of the script")`)}\n\`\`\``),
  { name: "Shell: steps", usualSize: 3, replies: (size) => [...range(size).map((n) => callBash(`echo ${n}`)), END] },
  script("Read a trace: spans", 30, async (size, phoenix) => `trace ${await traceOf(phoenix, size)}`),
  script(
    "Pipe into jq: spans",
    200,
    async (size, phoenix) => `spans -p ${await projectOf(phoenix, size)} | jq -s length`,
  ),
  script("Scan: traces", 20, async (size, phoenix) => {
    // A question that was asked before would be answered from the store.
    return `traces -p ${await projectOf(phoenix, size)} | scan "Is it order ${Date.now()}?" | wc -l`;
  }),
  shown("scatter", { x: "n", y: ["ms"] }),
  shown("table", {}),
  {
    name: "Propose a dataset: examples",
    usualSize: 200,
    stages: true,
    replies: async (size, phoenix) => [
      callBash(`traces -p ${await projectOf(phoenix, size)} | propose dataset '{"name": "bench"}'`),
    ],
  },
];

/** Has the model play a feature's turn. Resolves with a check, for afterwards, that none of its calls failed. */
export async function play(model: ScriptedModel, feature: Feature, size: number, phoenix: string): Promise<() => void> {
  const replies = await feature.replies(size, phoenix);
  const results: string[] = [];
  model.always(({ toolNames, lastText }) => {
    if (toolNames.length === 0) return "reason: It is another order.\nanswer: no";
    results.push(lastText);
    return replies.shift() ?? END;
  });
  return () => {
    const failure = results.slice(1).find((result) => /^(exit code|Invalid input)/m.test(result));
    if (failure) throw new Error(`${feature.name} went wrong: ${failure}`);
  };
}
