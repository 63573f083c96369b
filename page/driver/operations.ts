import { stateWith } from "./stores";
import { until } from "./until";

// Phoenix registers these for its own assistant, also where that is disabled. They reach what no store holds.

type Reply = { ok: true; output?: unknown } | { ok: false; error: string };
type Operation = (input: unknown, context: object) => Promise<Reply>;

interface AssistantState {
  registeredClientActions: Record<string, Operation | undefined>;
  mountedContexts: Record<string, { evaluators?: { datasetEvaluatorId: string; name: string; isApplied: boolean }[] }>;
}

type Pending = Record<string, { accept(): Promise<void> } | undefined>;

/** Each one's name today, and on Phoenix 20.3. */
const NAMES = {
  select: ["evaluators.select", "set_dataset_evaluator_selection"],
  openForEdit: ["evaluators.openForEdit", "open_dataset_evaluator_for_edit"],
  "llm.open": ["evaluators.llm.openForm", "open_llm_evaluator_form"],
  "llm.read": ["evaluators.llm.read", "read_llm_evaluator_draft"],
  "llm.edit": ["evaluators.llm.edit", "edit_llm_evaluator_draft"],
  "llm.test": ["evaluators.llm.test", "test_llm_evaluator_draft"],
  "code.open": ["evaluators.code.openForm", "open_code_evaluator_form"],
  "code.read": ["evaluators.code.read", "read_code_evaluator_draft"],
  "code.edit": ["evaluators.code.edit", "edit_code_evaluator_draft"],
  "code.test": ["evaluators.code.test", "test_code_evaluator_draft"],
};

type OperationName = keyof typeof NAMES;

export const assistant = (): AssistantState | undefined => stateWith<AssistantState>("registeredClientActions");

export function findOperation(name: OperationName): Operation | undefined {
  const registered = assistant()?.registeredClientActions;
  return NAMES[name].map((alias) => registered?.[alias]).find(Boolean);
}

/** An edit that Phoenix stages is accepted at once: the user has approved it on Perch's card. */
export async function operate(name: OperationName, input: object = {}): Promise<unknown> {
  const operation = await until("load the form", () => findOperation(name));
  const callId = `perch-${Math.random()}`;
  let failure: string | undefined;
  const addToolOutput = ({ errorText }: { errorText?: string }): void => {
    failure = errorText;
  };
  let isAnswered = false;
  const replying = operation(input, { callId, toolCallId: callId, sessionId: "perch", addToolOutput }).finally(() => {
    isAnswered = true;
  });
  if (name.endsWith(".edit")) {
    const staged = (): Pending[string] =>
      Object.entries(assistant() ?? {})
        .map(([key, pending]) => (key.startsWith("pending") ? (pending as Pending | null)?.[callId] : undefined))
        .find(Boolean);
    await until("take the edit", () => isAnswered || staged());
    await staged()?.accept();
  }
  const reply = await replying;
  if (!reply.ok || failure) throw new Error(reply.ok ? failure : reply.error);
  return typeof reply.output === "string" && reply.output.startsWith("{") ? JSON.parse(reply.output) : reply.output;
}
