import { noop, once } from "es-toolkit";
import { awaitExperiments } from "@/jobs/await-experiments";
import { PhoenixClient } from "@/phoenix/client";
import { clientTools } from "@/tools/index";
import type { SubagentProgress, ToolContext } from "@/tools/tool";
import { actOnPage } from "./chat-page";
import type { Ask } from "./questions";
import { scanCallsOfChat, waitForScan } from "./scans";
import type { CallScope, Toolbox } from "./tool-calls";
import type { Span } from "./tracing/span";
import type { TurnSetting } from "./turn";
import { freePath } from "./workspace";

interface TurnTools {
  outputLimit: number;
  runSubagent(task: string, onProgress: (progress: SubagentProgress) => void, span: Span | undefined): Promise<string>;
}

/** The tools that a turn may run, and what they reach through their context. */
export function createToolbox(setting: TurnSetting, turn: TurnTools): Toolbox {
  const { state, shell, preferences, mode, approvals, ask, signal } = setting;
  const offered = Object.entries(clientTools).filter(
    ([name, tool]) => !preferences.toolsOff.includes(name) && (tool.forSubagents || mode === "chat"),
  );

  const contextFor = ({ showDetails, letNextCallStart, span }: CallScope): ToolContext<unknown> => {
    const askAndStepAside: Ask = (items) => {
      letNextCallStart();
      return ask(items);
    };
    return {
      outputLimit: turn.outputLimit,
      runSubagent: (task, onProgress) => turn.runSubagent(task, onProgress, span),
      signal,
      showDetails,
      skills: preferences.skills,
      ask: askAndStepAside,
      actOnPage: actOnPage(setting, turn.outputLimit),
      awaitExperiments(ids, until, onProgress) {
        const phoenix = new PhoenixClient(setting.host.phoenix(state.record.phoenix), signal);
        // Stored, so that a restart keeps the deadline.
        const store = once(() => state.save().catch(noop));
        const showAndStore: typeof onProgress = (progress) => {
          onProgress(progress);
          store();
        };
        return awaitExperiments(phoenix, ids, { signal, until, onProgress: showAndStore });
      },
      awaitScan: (scanId, seconds) =>
        waitForScan(
          scanCallsOfChat(shell.scans, state.record, { preferences, approvals, ask, signal }),
          scanId,
          seconds,
        ),
      files: () => state.files,
      runShell: (script) => shell.run(script, { page: state.record.page, preferences, approvals, ask, signal }),
      settleChanges: async (ids) => (await approvals?.settle(ids, signal, letNextCallStart)) ?? "",
      async saveFile(directory, extension, text) {
        signal.throwIfAborted();
        const path = freePath(state.files, directory, `step-${state.messages.length}.${extension}`);
        state.editFiles(new Map([[path, new TextEncoder().encode(text)]]));
        return path;
      },
    };
  };
  return { tools: new Map(offered), contextFor };
}
