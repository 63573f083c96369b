import { Lock } from "lucide-react";
import { type ReactElement, type ReactNode, useLayoutEffect, useRef } from "react";
import { isWaiting } from "@/changes/change";
import { TerminalCards } from "@/components/changes/cards";
import { useChanges } from "@/components/changes/use-changes";
import { Placeholder } from "@/components/ui/placeholder";
import { useRules } from "@/components/use-rules";
import { whyForbidden } from "@/lib/rules";
import type { PageContext } from "@/page/context";
import { Prompt } from "./prompt";
import { RunView } from "./run-view";
import { setDraft, useTerminalSession } from "./terminal-state";

const EXAMPLES = [
  "traces --limit 5",
  `spans --filter "status_code == 'ERROR'" | jq .name`,
  "phoenix-gql '{ projectCount }'",
  "trace --help",
];

function Introduction({ chatId }: { chatId: string }): ReactElement {
  return (
    <div className="flex flex-col items-start gap-1.5">
      <p className="mb-1 font-sans text-muted text-sm">
        The shell that Perch works in, with this chat's files. It reads your Phoenix and needs no model. Try:
      </p>
      {EXAMPLES.map((example) => (
        <button
          key={example}
          type="button"
          onClick={() => setDraft(chatId, example)}
          className="cursor-pointer rounded border border-line px-2 py-1 text-left hover:bg-hover"
        >
          {example}
        </button>
      ))}
    </div>
  );
}

interface TerminalProps {
  chatId: string;
  phoenix: string;
  page: PageContext | undefined;
  /** Stands above the prompt. */
  children: ReactNode;
}

export function Terminal({ chatId, phoenix, page, children }: TerminalProps): ReactElement {
  const { runs } = useTerminalSession(chatId);
  const whyOff = whyForbidden(useRules(), "shell");
  const screen = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void screen.current?.scrollTo({ top: screen.current.scrollHeight }), [runs]);

  const waiting = (useChanges(phoenix) ?? []).some(
    (change) => change.chatId === chatId && change.fromTerminal && isWaiting(change),
  );
  // A card fills in after it appears. What the user then unfolds stays where it is.
  useLayoutEffect(() => {
    const run = waiting && screen.current?.lastElementChild;
    if (!run) return;
    const observer = new ResizeObserver(() => screen.current?.scrollTo({ top: screen.current.scrollHeight }));
    run.addEventListener("click", () => observer.disconnect(), { once: true });
    observer.observe(run);
    return () => observer.disconnect();
  }, [waiting]);

  if (whyOff && runs.length === 0 && !waiting)
    return <Placeholder icon={Lock} title="The terminal is off" text={whyOff} />;
  return (
    <div className="flex min-h-0 flex-1 flex-col font-mono text-xs/normal">
      <div
        ref={screen}
        role="log"
        aria-label="Terminal output"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className="min-h-0 flex-1 space-y-3 overflow-y-auto overscroll-contain p-3 -outline-offset-2"
      >
        {runs.length === 0 && <Introduction chatId={chatId} />}
        <TerminalCards chatId={chatId} phoenix={phoenix} until={runs[0]?.startedAt} />
        {runs.map((run, index) => (
          <div key={run.id} className="space-y-3 [contain-intrinsic-size:auto_3rem] not-last:[content-visibility:auto]">
            <RunView run={run} />
            <TerminalCards chatId={chatId} phoenix={phoenix} from={run.startedAt} until={runs[index + 1]?.startedAt} />
          </div>
        ))}
      </div>
      <div className="flex min-h-0 flex-col gap-2 px-3 pb-2 font-sans text-sm empty:hidden">{children}</div>
      <Prompt chatId={chatId} page={page} waiting={waiting} />
    </div>
  );
}
