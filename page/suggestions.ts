import type { PageContext } from "./context";

const MAX_SUGGESTIONS = 4;

const ON_PROJECT = [
  "/find-failures What is going wrong here?",
  "Which traces are slowest, and why?",
  "Where do the tokens and the cost go?",
];

const ON_DATASET = [
  "What does this dataset cover, and what is missing?",
  "Are there duplicate or inconsistent examples?",
  "Which examples do experiments get wrong most often?",
];

const ANYWHERE = [
  "Which projects have errors this week?",
  "What is in this Phoenix?",
  "How do I send traces from my app?",
];

/** By view or, for a view not listed, by the type of the page's outermost object. */
const QUESTIONS: Record<string, string[]> = {
  project: ON_PROJECT,
  dataset: ON_DATASET,
  trace: [
    "Why did this fail?",
    "Summarize what happened in this trace",
    "Where did the time and tokens go?",
    "Do other traces have the same problem?",
  ],
  session: ["Did the user get what they wanted?", "Summarize this conversation", "At which turn did it go wrong?"],
  sessions: ["Which sessions went badly, and why?", "What do users ask for most?", "Which sessions cost the most?"],
  "project-metrics": [
    "What changed over this time range?",
    "Chart latency by span kind",
    "Where do the tokens and the cost go?",
  ],
  datasets: [
    "Which datasets have recent experiments?",
    "What does each dataset cover?",
    "How do I build a dataset from traces?",
  ],
  example: [
    "Is the expected output of this example right?",
    "How did experiments do on this example?",
    "Find examples like this one",
  ],
  experiments: ["Which experiment did best?", "What changed between the last two runs?", "Which examples always fail?"],
  experiment: [
    "Summarize this experiment's results",
    "What do its failures have in common?",
    "What should I try next?",
  ],
  "compare-experiments": [
    "Which experiment is better, and is the gap real?",
    "Which examples got worse?",
    "What do the failures have in common?",
  ],
  evaluator: ["What does this evaluator measure?", "Where does it disagree with people?", "How could it be improved?"],
  prompts: ["Which prompts changed recently?", "Which versions are in production?", "What does each prompt do?"],
  prompt: ["How could this prompt be improved?", "What changed between its versions?", "Suggest test cases for it"],
  playground: ["How could this prompt be improved?", "What is ambiguous in this prompt?", "Suggest test cases for it"],
};

const ON_EVALUATOR_FORM = [
  "Review this evaluator",
  "Which cases would it get wrong?",
  "What should an evaluator for this dataset check?",
];

/** Three or four questions for an empty chat. What the user has selected comes first. */
export function suggestQuestions({ view, objects, evaluatorForm, selectedRows, selectedText }: PageContext): string[] {
  const ofPage = evaluatorForm ? ON_EVALUATOR_FORM : (QUESTIONS[view] ?? QUESTIONS[objects[0]?.type ?? ""] ?? ANYWHERE);
  const ofSelection = [
    ...(selectedText ? ["Explain the selected text"] : []),
    ...((selectedRows?.length ?? 0) > 1 ? ["What do the selected rows have in common?"] : []),
  ];
  const questions = view === "trace" ? ofPage.toSpliced(1, 0, ...ofSelection) : [...ofSelection, ...ofPage];
  return questions.slice(0, MAX_SUGGESTIONS);
}
