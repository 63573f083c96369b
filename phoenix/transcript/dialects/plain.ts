import type { Dialect } from "@/phoenix/transcript/types";
import { at } from "@/phoenix/transcript/values";

/** Where other tracers keep a span's input and output. */
export const plain: Dialect = (attributes) => ({
  rawInput: at(attributes, "langfuse.observation.input", "mlflow.spanInputs", "braintrust.input_json"),
  rawOutput: at(attributes, "langfuse.observation.output", "mlflow.spanOutputs", "braintrust.output_json"),
});
