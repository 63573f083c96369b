import { llmSpan, type Message, retrieverSpan, type SpanSpec } from "@/scripts/lib/trace-builder";
import type { Dice } from "./dice";

export const HELP_PROMPT = "Answer from the help articles below. If they do not hold the answer, say so.";

const ARTICLES = {
  "shipping-old": "Standard shipping is free on orders over $50 and takes 3 to 5 days.",
  shipping: "Standard shipping is free on orders over $75 and takes 3 to 5 days. Express shipping costs $18.",
  "warranty-old": "Tents and packs have a lifetime warranty against defects.",
  warranty: "Tents and packs have a five-year warranty against defects. Wear and sun damage are not covered.",
  returns: "Return an item within 30 days of delivery for a refund, or within 60 days for store credit.",
  "shell-care": "Wash a rain shell at 30 °C with a technical cleaner and no softener, then tumble dry it on low.",
  sizing: "Scree boots run half a size small. Between two sizes, take the larger.",
  "stove-fuel": "The Ember stove burns isobutane from threaded canisters. We cannot ship fuel by air.",
};

type ArticleId = keyof typeof ARTICLES;

interface Question {
  /** Ways in which customers ask it. */
  wordings: [string, ...string[]];
  retrieved: ArticleId[];
  answer: string;
  /** Where `answer` is wrong, the right one. */
  correction?: string;
}

export const QUESTIONS: Question[] = [
  {
    wordings: ["How long do I have to return something?", "what's the return window", "Can I return after 3 weeks?"],
    retrieved: ["returns", "warranty", "shipping"],
    answer: "You have 30 days from delivery for a refund, and 60 days for store credit.",
  },
  {
    wordings: ["How do I wash my rain shell?", "can the drizzle jacket go in the machine", "Shell care instructions?"],
    retrieved: ["shell-care", "warranty", "returns"],
    answer: "Wash it at 30 °C with a technical cleaner and no softener, then tumble dry it on low.",
  },
  {
    wordings: ["Do Scree boots run true to size?", "between sizes in the scree boot, which one", "Boot sizing advice?"],
    retrieved: ["sizing", "returns", "shell-care"],
    answer: "They run half a size small, so take the larger size.",
  },
  {
    wordings: ["What fuel does the Ember stove take?", "which canister for ember", "What gas do I buy for the stove?"],
    retrieved: ["stove-fuel", "shipping", "warranty"],
    answer: "Isobutane, in threaded canisters.",
  },
  {
    wordings: ["Do you rent out tents?", "tent rental for a weekend?", "Can I hire gear?"],
    retrieved: ["warranty", "returns", "shipping"],
    answer: "The help articles don't say whether we rent out gear.",
  },
  // The index still holds archived articles, and ranks them first.
  {
    wordings: ["Does a $60 order ship free?", "minimum for free shipping?"],
    retrieved: ["shipping-old", "stove-fuel", "returns"],
    answer: "Standard shipping is free on orders over $50.",
    correction: "Standard shipping is free on orders over $75.",
  },
  {
    wordings: ["How long is the warranty on a tent?", "is my 7 year old pack still under warranty"],
    retrieved: ["warranty-old", "warranty", "returns"],
    answer: "Tents and packs have a lifetime warranty against defects.",
    correction: "Tents and packs have a five-year warranty against defects.",
  },
  // No article supports this answer.
  {
    wordings: ["Do you ship to Canada?", "delivery to Vancouver?"],
    retrieved: ["shipping", "stove-fuel", "returns"],
    answer: "Yes, we ship to Canada in 3 to 5 days, free on orders over $75.",
    correction: "The help articles don't say whether we ship to Canada.",
  },
];

function traceAnswer(wording: string, { retrieved, answer }: Question, dice: Dice): SpanSpec {
  const documents = retrieved.map((id, rank) => ({
    id: `kb/${id.replace("-old", "")}@${id.endsWith("-old") ? 1 : 2}`,
    content: ARTICLES[id],
    score: (dice.between(80, 88) - 14 * rank) / 100,
    metadata: { status: id.endsWith("-old") ? "archived" : "published" },
  }));
  const prompt: Message[] = [
    { role: "system", content: [HELP_PROMPT, ...documents.map(({ content }) => content)].join("\n\n") },
    { role: "user", content: wording },
  ];
  const children = [
    retrieverSpan(wording, documents, { ms: dice.between(60, 320) }),
    llmSpan(prompt, answer, { ms: dice.between(600, 1800) }),
  ];
  return { name: "answer_question", kind: "CHAIN", input: wording, output: answer, children };
}

/** A RAG app. Every conversation is one question, and no failure has an error status. */
export function helpConversations(dice: Dice): SpanSpec[][] {
  return QUESTIONS.flatMap((question) => question.wordings.map((wording) => [traceAnswer(wording, question, dice)]));
}
