import { PerchError } from "@/lib/problem";

const names = (text: string): string[] => text.trim().split(/\s+/);

const REMOVING = names(`
  clearProject deleteAnnotationConfigs deleteDataset deleteDatasetEvaluators deleteDatasetExamples deleteDatasetLabels
  deleteDatasetSplits deleteDocumentAnnotations deleteExperiments deleteProject deleteProjectSessionAnnotation
  deleteProjectSessionAnnotations deleteProjectSessionNotes deleteProjectSpanAnnotations deleteProjectTraceAnnotations
  deletePrompt deletePromptLabels deletePromptVersionTag deleteSpanAnnotations deleteSpanNotes deleteTraceAnnotations
  deleteTraceNotes deleteTraces`);

const CALLING_MODELS = names("evaluatorPreviews resumeExperiment");

const EDITING = names(`
  addAnnotationConfigToProject addExamplesToDataset addSpansToDataset clonePrompt createAnnotationConfig
  createChatPrompt createChatPromptVersion createCodeEvaluator createCodeEvaluatorVersion createDataset
  createDatasetBuiltinEvaluator createDatasetCodeEvaluator createDatasetLabel createDatasetLlmEvaluator
  createDatasetSplit createDatasetSplitWithExamples createDocumentAnnotations createProject
  createProjectSessionAnnotations createProjectSessionNotes createPromptLabel createSpanAnnotations createSpanNote
  createSpanNotes createTraceAnnotations createTraceNotes dismissExperiment patchCodeEvaluator patchDataset
  patchDatasetExamples patchDatasetSplit patchDocumentAnnotations patchExperiment patchProject patchPrompt
  patchPromptLabel patchSpanAnnotations patchTraceAnnotations reinstateExperiment removeAnnotationConfigFromProject
  setDatasetExampleSplits setDatasetExamplesSplits setDatasetLabels setExperimentBaseline setPromptLabels
  setPromptVersionTag stopExperiment transferTracesToProject unsetPromptLabels updateAnnotationConfig
  updateDatasetBuiltinEvaluator updateDatasetCodeEvaluator updateDatasetLlmEvaluator updateProjectSessionAnnotations`);

/** Only for the wording: whatever is not listed above is refused. */
const ADMINISTERING = /User|Viewer|ApiKey|OAuth|Secret|Provider|Model$|Sandbox|Retention|Agent/;

const TAKES_ALONG: Record<string, string> = {
  clearProject: "It deletes the project's traces for good.",
  deleteProject: "It deletes the project and all its traces for good.",
  deleteDataset: "It deletes the dataset for good, with its experiments and their traces.",
  deleteExperiments: "It deletes the experiments for good, with their traces.",
  deletePrompt: "It deletes the prompt and all its versions for good.",
};

/** What a card must say of a mutation. Throws for one that Perch does not send. */
export function describeMutation(name: string): { irreversible: string; cost?: string } {
  if (REMOVING.includes(name)) return { irreversible: TAKES_ALONG[name] ?? "What it deletes is gone for good." };
  const irreversible = "Perch keeps no inverse of a raw mutation.";
  if (CALLING_MODELS.includes(name)) return { irreversible, cost: "It may call models, with Phoenix's keys." };
  if (EDITING.includes(name)) return { irreversible };
  throw new PerchError(
    "invalid",
    ADMINISTERING.test(name)
      ? `${name} is refused: Perch never changes users, keys, secrets, providers, models, sandboxes, retention or ` +
          "Phoenix's own assistant. The user can do that in Phoenix's settings."
      : `${name} is not a mutation that Perch knows. See: sed -n '/^type Mutation /,/^}/p' /phoenix/schema.graphql`,
  );
}
