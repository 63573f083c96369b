import { z } from "zod";
import type { Answers, ClientTool } from "./tool";

const inputSchema = z.object({
  questions: z
    .array(z.object({ question: z.string(), choices: z.array(z.string()).max(8), multiple: z.boolean().optional() }))
    .min(1)
    .max(3),
});

export type AskUserInput = z.infer<typeof inputSchema>;

export interface AskUserDetails {
  answers: Answers;
}

export const askUser: ClientTool<AskUserInput, AskUserDetails> = {
  description:
    "Asks the user up to three questions and waits. They can always type their own answer, so add no 'Other'. " +
    "Only for what the page and the data cannot tell you.",
  inputSchema,
  repeatable: true,
  async run({ questions }, context) {
    const answers = await context.ask(questions.map((item) => ({ ...item, freeText: true })));
    context.showDetails({ answers });
    if (!answers) return "The user skipped the questions. Go on with your best guess, and say what you assumed.";
    return questions
      .map(({ question }, index) => `${question}\n→ ${answers[index]?.join("; ") || "(no answer)"}`)
      .join("\n");
  },
};
