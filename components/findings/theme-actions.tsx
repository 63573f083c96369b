import { Check, ClipboardCopy, Database, type LucideIcon, Scale, Tag } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";
import { useView } from "@/components/app/view-state";
import { TerminalCards } from "@/components/changes/cards";
import { useChanges } from "@/components/changes/use-changes";
import { Button } from "@/components/ui/button";
import { CopyButton, useCopy } from "@/components/ui/copy-button";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import { Spinner } from "@/components/ui/spinner";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { brief } from "@/jobs/themes/report";
import { annotateScript, annotationFilter, datasetScript, evaluatorRequest } from "@/jobs/themes/scripts";
import { nounOf } from "@/jobs/themes/words";
import { toProblem } from "@/lib/problem";
import type { ThemeProps } from "./theme-row";

/** A script that a button ran. The changes staged in its time are its own, since only one runs at a time. */
interface Run {
  chatId: string;
  theme: string;
  action: "annotate" | "dataset";
  from: number;
  until?: number;
  /** Why nothing could be staged. */
  problem?: string;
}

/** Outside the components, which are unmounted as they scroll out of sight. */
const useRuns = create<{ runs: Run[] }>(() => ({ runs: [] }));

async function start(run: Run, script: string): Promise<void> {
  const put = (next: Run): void =>
    useRuns.setState(({ runs }) => ({ runs: [...runs.filter((other) => other !== run && !other.problem), next] }));
  put(run);
  const problem = await engine.runScript(run.chatId, script).then(
    ({ exitCode, stderr }) => (exitCode === 0 ? undefined : stderr),
    (error: unknown) => toProblem(error).message,
  );
  put({ ...run, until: Date.now(), problem });
}

interface ActionProps {
  icon: LucideIcon;
  label: string;
  title: string;
  disabled?: boolean;
  onClick(): void;
}

function Action({ icon: Icon, label, onClick, ...props }: ActionProps): ReactElement {
  return (
    // A double click acts once.
    <Button className="px-2! text-xs" onClick={({ detail }) => detail < 2 && onClick()} {...props}>
      <Icon size={13} aria-hidden className="text-muted" />
      {label}
    </Button>
  );
}

function Filter({ summary, theme }: ThemeProps): ReactElement {
  const { condition, path } = annotationFilter(theme);
  return (
    <div className="flex items-start rounded-lg bg-surface py-2 pr-1 pl-2.5">
      <div className="flex min-w-0 grow flex-col items-start gap-1">
        <PhoenixLink phoenix={summary.scan.phoenix} href={path ?? ""}>
          Show these {nounOf(summary)}s in Phoenix
        </PhoenixLink>
        <code className="wrap-anywhere font-mono text-muted text-xs">{condition}</code>
      </div>
      <CopyButton label="Copy filter" text={() => condition} />
    </div>
  );
}

function Outcome({ run: { action, from, until, problem }, ...props }: ThemeProps & { run: Run }): ReactElement {
  const { chatId } = props;
  const { phoenix } = props.summary.scan;
  const change = useChanges(phoenix)?.findLast(
    (change) =>
      change.chatId === chatId &&
      change.fromTerminal &&
      change.createdAt >= from &&
      change.createdAt < (until ?? Infinity),
  );
  return (
    <>
      {!change && !until && <Spinner label="Preparing the change" />}
      <TerminalCards chatId={chatId} phoenix={phoenix} from={from} until={until} />
      {action === "annotate" && change?.state === "applied" && <Filter {...props} />}
      {problem && (
        <p role="alert" className="wrap-anywhere whitespace-pre-line text-danger">
          {problem}
        </p>
      )}
    </>
  );
}

/** What one click can make of a theme. Writes go through the usual cards, which show here. */
export function ThemeActions(props: ThemeProps): ReactElement {
  const { chatId, summary, theme } = props;
  const key = `${summary.scan.id} ${theme.number}`;
  const runs = useRuns(({ runs }) => runs).filter((run) => run.chatId === chatId);
  const { copied, copy } = useCopy(() => brief(summary, theme));
  const isBusy = runs.some(({ until }) => until === undefined);
  const noun = nounOf(summary);
  const stage = (action: Run["action"], script: string): void =>
    void start({ chatId, theme: key, action, from: Date.now() }, script);
  const draftEvaluator = (): void => {
    const { page } = useView.getState();
    const here = page?.state === "phoenix" && page.context.baseUrl === summary.scan.phoenix ? page : undefined;
    engine
      .send(chatId, { text: evaluatorRequest(summary, theme), page: here?.context, tabId: here?.tabId })
      .catch(reportError);
  };
  return (
    <>
      <div className="grid grid-cols-2 gap-1.5 @lg:grid-cols-4">
        <Action
          icon={Tag}
          label="Annotate"
          title={`Label these ${noun}s, so that Phoenix can filter on them`}
          disabled={isBusy}
          onClick={() => stage("annotate", annotateScript(summary, theme))}
        />
        <Action
          icon={Database}
          label="Make dataset"
          title={`A dataset of these ${noun}s, with as many that passed`}
          disabled={isBusy}
          onClick={() => stage("dataset", datasetScript(summary, theme))}
        />
        <Action
          icon={Scale}
          label="Draft evaluator"
          title="Ask Perch for a judge that catches this"
          onClick={draftEvaluator}
        />
        <Action
          icon={copied ? Check : ClipboardCopy}
          label={copied ? "Copied" : "Copy brief"}
          title="Copy a report for a coding agent or a bug tracker"
          onClick={copy}
        />
      </div>
      {runs
        .filter((run) => run.theme === key)
        .map((run) => (
          <Outcome key={run.from} run={run} {...props} />
        ))}
    </>
  );
}
