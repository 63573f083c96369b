import { z } from "zod";
import { diffDefinitions } from "@/changes/evaluators/definition";
import { describeCost, loadOf, tokensOf } from "@/changes/experiments/cost";
import { defineChange } from "@/changes/kind";
import { clip } from "@/lib/text";
import { evaluatorFormSchema } from "@/page/drafts/evaluator-form";
import { definitionOfForm, readUnchangedForm } from "@/page/drafts/form-definition";
import { RemotePage } from "@/page/remote-page";

const RESULT_LENGTH = 4_000;

export default defineChange({
  summary: "Tests the open evaluator form on its example",
  help: "Staged by the page's actions.",
  singleAttempt: true,
  schema: z.strictObject({ read: evaluatorFormSchema }),

  async preview({ read }, { phoenix, tab }) {
    const form = await readUnchangedForm(new RemotePage(tab), read);
    const definition = definitionOfForm(form);
    const { judge } = definition;
    const example = { type: "code" as const, label: "Example", text: JSON.stringify(form.testPayload, null, 2) };
    return {
      title: "Test the evaluator on one example",
      blocks: [...diffDefinitions(undefined, definition), example],
      cost: judge && (await describeCost(phoenix, [loadOf(judge, 1, tokensOf(form.testPayload))])),
      irreversible: judge
        ? "A test sends the example to the judge's provider, and is paid for."
        : "A test runs the code.",
      plan: form,
    };
  },

  async apply(_form, { tab }) {
    const result = await new RemotePage(tab).call("testForm");
    return { text: clip(JSON.stringify(result ?? null), RESULT_LENGTH), receipt: null };
  },
});
