import { kebabCase, uniq } from "es-toolkit";
import { sampleDataset } from "@/changes/experiments/sample";
import { PerchError } from "@/lib/problem";
import { findSplit } from "@/phoenix/datasets";
import type { Named } from "@/phoenix/nodes";
import { chooseDataset } from "@/shell/choose-dataset";
import { defineCommand, lines } from "@/shell/command";
import { WORKSPACE_DIRECTORY } from "@/shell/types";

/** A JSON string is a Python string too, so no name can become code. */
const literal = (text: string): string => JSON.stringify(text);

/** The suffix keeps it apart from Python's own words, and a key that is no Python name gets a number. */
function variableOf(key: string, index: number): string {
  return /^[a-z]\w*$/i.test(key) ? `${key}_value` : `value${index + 1}`;
}

interface Shape {
  baseUrl: string;
  dataset: Named;
  split?: Named;
  inputKeys: string[];
  referenceKeys: string[];
}

function writeEvaluator([key, another]: string[]): string {
  if (key === undefined) {
    return `def has_output(output):
    """The dataset has no references, so this only checks for an answer. Add your own checks."""
    return bool(output)


EVALUATORS = [has_output]`;
  }
  const test = another === undefined ? `in (expected, expected.get(${literal(key)}))` : "== expected";
  return `def matches_reference(output, expected):
    """A first check. Replace it where a right answer can be worded in several ways."""
    return output ${test}


EVALUATORS = [matches_reference]`;
}

function writeScript({ baseUrl, dataset, split, inputKeys, referenceKeys }: Shape): string {
  return `# /// script
# dependencies = ["arize-phoenix-client>=2"]
# ///
"""Runs your app over a Phoenix dataset, and records the results as an experiment.

1. Make task() call your app.
2. If Phoenix has a login, set PHOENIX_API_KEY.
3. Try it with \`uv run FILE --dry-run\`, then \`uv run FILE --name baseline\`.
   Without uv: pip install arize-phoenix-client, and run it with python.
"""

import argparse
import os
import sys

from phoenix.client import Client

ENDPOINT = os.environ.get("PHOENIX_ENDPOINT", ${literal(baseUrl)})
DATASET_ID = ${literal(dataset.id)}
DATASET_NAME = ${literal(dataset.name)}
SPLITS = ${split ? `[${literal(split.name)}]` : "None"}


def task(input):
    """Gets one example's input, and returns your app's answer as text or as JSON data."""
${inputKeys.map((key, index) => `    ${variableOf(key, index)} = input.get(${literal(key)})\n`).join("")}    raise NotImplementedError("Call your app here, and return its answer.")


${writeEvaluator(referenceKeys)}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--name", help="the experiment's name")
    parser.add_argument("--repetitions", type=int, default=1)
    parser.add_argument("--dry-run", action="store_true", help="run one example and record nothing")
    options = parser.parse_args()
    if "NotImplementedError" in task.__code__.co_names:
        sys.exit("Make task() call your app first.")

    client = Client(base_url=ENDPOINT)
    client.experiments.run_experiment(
        dataset=client.datasets.get_dataset(dataset={"id": DATASET_ID, "name": DATASET_NAME}, splits=SPLITS),
        task=task,
        evaluators=EVALUATORS,
        experiment_name=options.name,
        repetitions=options.repetitions,
        dry_run=options.dry_run,
    )


if __name__ == "__main__":
    main()
`;
}

export const script = defineCommand({
  summary: "Saves a Python script that runs the user's own app over a dataset as an experiment.",
  usage: "[DATASET]",
  flags: { split: { value: "NAME", help: "Only this split" } },
  details: "The user downloads it from the workspace, and makes its task call their app. It holds no key.",
  async run({ args, flags }, context) {
    const { phoenix, fs } = context;
    const dataset = await chooseDataset(context, args);
    const split = flags.split === undefined ? undefined : await findSplit(phoenix, dataset.id, flags.split);
    const { samples } = await sampleDataset(phoenix, dataset.id, split && [split.id]);
    if (samples.length === 0) throw new PerchError("invalid", `"${dataset.name}" has no examples. Add some first.`);
    const keysOf = (part: "input" | "reference"): string[] =>
      uniq(samples.flatMap((sample) => Object.keys(Object(sample[part]))));
    const shape = {
      baseUrl: phoenix.baseUrl,
      dataset,
      split,
      inputKeys: keysOf("input"),
      referenceKeys: keysOf("reference"),
    };

    const stem = `${WORKSPACE_DIRECTORY}/experiment-${kebabCase(dataset.name.replace(/[^a-z\d]+/gi, " ")).slice(0, 60) || "script"}`;
    let path = `${stem}.py`;
    for (let number = 2; await fs.exists(path); number++) path = `${stem}-${number}.py`;
    await fs.writeFile(path, writeScript(shape));
    return lines([
      `Saved ${path}. Its task() is a blank to fill with a call to the app; its first lines say how to run it.`,
    ]);
  },
});
