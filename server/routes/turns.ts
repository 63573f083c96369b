import { isEqual, pick } from "es-toolkit";
import { z } from "zod";
import { contextTokensOf, type ModelChoice, modelChoiceSchema } from "@/agent/models";
import { type BackendRequest, backendRequestSchema } from "@/agent/protocol";
import { askPlainly, callBackend } from "@/chat/backend-call";
import type { ChatState } from "@/chat/chat-state";
import { summarize } from "@/chat/compaction";
import { compactionFocusOf, isAnswered, toolCallsOf, withCallsInterrupted } from "@/chat/messages";
import { nextUpdateTime } from "@/chat/record";
import {
  ConflictError,
  committedSchema,
  leasedStepSchema,
  SESSIONS_PATH,
  sessionSchema,
  toolOutputsSchema,
  versionSchema,
} from "@/chat/remote/protocol";
import { toRequestMessages } from "@/chat/request-history";
import { branchAt, rewindTo } from "@/chat/rewind";
import { provisionalTitle } from "@/chat/title";
import { checkInput, composeUserMessage } from "@/chat/user-message";
import { PerchError } from "@/lib/problem";
import { readLeasedHistory } from "@/server/read-sessions";
import { createSession, finishTurn, openSession, readSession } from "@/server/session-state";
import { commitToolOutputs } from "@/server/tool-outputs";
import { type App, addRoute, type Caller } from "./route";

const ONE = `${SESSIONS_PATH}/{id}`;

const expectedVersion = versionSchema.optional().describe("Refuse unless this is still the session's version");
const atMessageSchema = z.strictObject({ messageId: z.string(), version: expectedVersion });

const stepSchema = backendRequestSchema.pick({ toolsOff: true }).extend({
  text: z.string().optional().describe("The user's message. Left out, the model goes on from the tool outputs"),
  version: expectedVersion,
  model: modelChoiceSchema.optional().describe("Refused if the session has another"),
  webSearch: z.boolean().optional(),
  lease: leasedStepSchema.optional().describe("From an engine that holds the lease, and stores the step itself"),
});

type Step = z.infer<typeof stepSchema>;

function post({ backend }: Caller, request: BackendRequest, signal: AbortSignal): Promise<Response> {
  return backend("http://backend.invalid", { method: "POST", body: JSON.stringify(request), signal });
}

function modelOf({ settings }: Caller, { record }: ChatState, asked?: ModelChoice): ModelChoice | undefined {
  const named = (model: ModelChoice): object => pick(model, ["provider", "name"]);
  if (asked && record.model && !isEqual(named(asked), named(record.model)))
    throw new ConflictError("agent_session_model_stale");
  return record.model ?? asked ?? settings.defaultModel;
}

function addUserMessage(state: ChatState, text: string): void {
  checkInput({ text }, state.record.phoenix);
  const { message } = composeUserMessage({ text }, state.files, []);
  if (compactionFocusOf(message) !== undefined) throw new PerchError("invalid", "To compact, post to /compact.");
  const last = state.messages.at(-1);
  if (last && !toolCallsOf(last).every(isAnswered))
    state.setMessage(state.messages.length - 1, withCallsInterrupted(last));
  state.append(message);
  state.update({ title: state.record.title || provisionalTitle(message) });
}

/** For a client with no engine: stores its message, then the model's step as it streams by. */
async function runStoredStep(caller: Caller, id: string, step: Step, signal: AbortSignal): Promise<Response> {
  const state = await openSession(caller.scope, id, step.version);
  const model = modelOf(caller, state, step.model);
  if (step.text !== undefined) addUserMessage(state, step.text);
  const last = state.messages.at(-1);
  const calls = last ? toolCallsOf(last) : [];
  if (!calls.every(isAnswered) || (last?.role !== "user" && calls.length === 0))
    throw new PerchError("invalid", "Give a `text`, or first post the outputs of all open calls to /tool_outputs.");
  state.update({ activity: "working", problem: undefined, updatedAt: nextUpdateTime() });
  await state.save();

  const { phoenix, webSearch } = state.record;
  const messages = toRequestMessages(state.messages, model);
  const request = { id, messages, model, phoenix, toolsOff: step.toolsOff, webSearch: step.webSearch ?? webSearch };
  const response = post(caller, request, signal);
  const copy = response.then((answer) => answer.clone());
  // A failure reaches the caller in the response itself.
  const stored = finishTurn(caller.scope, state, async () => {
    state.append(await callBackend(() => copy, request, signal));
  }).catch((error: unknown) => (state.isOnlyCopy ? Promise.reject(error) : undefined));
  stored.catch(() => {});
  // The response ends once the step is stored and the lease is free, so the next request can follow at once.
  const answer = await response;
  return new Response(answer.body?.pipeThrough(new TransformStream({ flush: () => stored })), answer);
}

export function addTurnRoutes(app: App): void {
  addRoute(app, "post", `${ONE}/chat`, {
    summary: "Run one model step on the session's history",
    body: stepSchema,
    reply: "stream",
    async run({ id, body, signal, ...caller }) {
      const { lease, model, toolsOff, webSearch } = body;
      if (!lease) return runStoredStep(caller, id, body, signal);
      const { record, messages } = await readLeasedHistory(caller.scope, id, lease);
      const request = { id, model, toolsOff, webSearch, phoenix: record.phoenix };
      return post(caller, { ...request, messages: toRequestMessages(messages, model) }, signal);
    },
  });

  addRoute(app, "post", `${ONE}/tool_outputs`, {
    summary: "Store the results of the last step's tool calls",
    body: toolOutputsSchema,
    reply: committedSchema,
    forEngines: true,
    run: ({ scope, id, body }) => commitToolOutputs(scope, id, body),
  });

  addRoute(app, "post", `${ONE}/compact`, {
    summary: "Add a summary that stands in for all earlier messages",
    body: z.strictObject({ focus: z.string().default(""), version: expectedVersion }),
    reply: sessionSchema,
    async run({ id, body: { focus, version }, signal, ...caller }) {
      const { scope, backend } = caller;
      const state = await openSession(scope, id, version, "agent_session_compaction_conflict");
      if (state.messages.at(-1)?.metadata?.summary) throw new ConflictError("agent_session_already_compact");
      const route = { model: modelOf(caller, state), phoenix: state.record.phoenix };
      const ask = (prompt: string): Promise<string> => askPlainly(backend, route, prompt, signal);
      state.update({ activity: "compacting", problem: undefined, updatedAt: nextUpdateTime() });
      await state.save();
      await finishTurn(scope, state, async () => {
        state.append(await summarize(state.messages, { windowTokens: contextTokensOf(route.model), focus, ask }));
      });
      return readSession(scope, id);
    },
  });

  addRoute(app, "post", `${ONE}/rewind`, {
    summary: "Go back to a message, with the workspace. A user's message goes too, and becomes the draft",
    body: atMessageSchema,
    reply: sessionSchema,
    async run({ scope, id, body }) {
      const state = await openSession(scope, id, body.version);
      rewindTo(state, body.messageId);
      await state.save();
      return readSession(scope, id);
    },
  });

  addRoute(app, "post", `${ONE}/branch`, {
    summary: "Rewind a copy of the session",
    body: atMessageSchema,
    reply: sessionSchema,
    status: 201,
    run: async ({ scope, id, body }) =>
      createSession(scope, branchAt(await openSession(scope, id, body.version), body.messageId)),
  });
}
