import { Square } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useEffect, useRef } from "react";
import { IconButton } from "@/components/ui/button";
import { Spinner } from "@/components/ui/spinner";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import type { PageContext } from "@/page/context";
import { clearScreen, runScript, setDraft, useTerminalSession } from "./terminal-state";

interface PromptProps {
  chatId: string;
  page: PageContext | undefined;
  /** The script has ended, and a change of its waits for the user. */
  waiting: boolean;
}

export function Prompt({ chatId, page, waiting }: PromptProps): ReactElement {
  const { runs, scripts, draft } = useTerminalSession(chatId);
  const input = useRef<HTMLTextAreaElement>(null);
  /** How far back in the history the input is, and what was typed before going there. */
  const recalled = useRef({ back: 0, typed: "" });
  const running = runs.some((run) => !run.output);

  useEffect(() => input.current?.focus(), [draft]);

  const stop = (): void => void engine.stopScript(chatId).catch(reportError);

  const recall = (step: 1 | -1): void => {
    const back = recalled.current.back + step;
    if (back < 0 || back > scripts.length) return;
    const typed = recalled.current.back === 0 ? draft : recalled.current.typed;
    recalled.current = { back, typed };
    setDraft(chatId, scripts[scripts.length - back] ?? typed);
  };

  const submit = (): void => {
    if (running || !draft.trim()) return;
    recalled.current.back = 0;
    void runScript(chatId, draft.trim(), page);
  };

  const actionOf = ({
    key,
    ctrlKey,
    shiftKey,
    currentTarget,
  }: KeyboardEvent<HTMLTextAreaElement>): (() => void) | undefined => {
    const { selectionStart, selectionEnd } = currentTarget;
    if (shiftKey) return undefined;
    if (key === "Enter") return submit;
    if (key === "ArrowUp" && !draft.slice(0, selectionStart).includes("\n")) return () => recall(1);
    if (key === "ArrowDown" && !draft.slice(selectionEnd).includes("\n")) return () => recall(-1);
    if (ctrlKey && key === "l") return () => clearScreen(chatId);
    if (ctrlKey && key === "c" && selectionStart === selectionEnd) return running ? stop : () => setDraft(chatId, "");
    return undefined;
  };

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const action = event.nativeEvent.isComposing ? undefined : actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <div className="flex shrink-0 items-start gap-2 border-line border-t bg-surface py-1.5 pr-1.5 pl-3 focus-within:border-line-strong">
      <span className="flex h-7 w-3.5 items-center text-accent">
        {running && !waiting ? <Spinner label="Running" /> : "$"}
      </span>
      <textarea
        ref={input}
        aria-label="Command"
        placeholder={running ? `${waiting ? "Waiting for you. " : ""}Ctrl+C stops it` : "Type a command"}
        rows={1}
        spellCheck={false}
        autoCapitalize="off"
        value={draft}
        onChange={(event) => setDraft(chatId, event.target.value)}
        onKeyDown={onKeyDown}
        className="field-sizing-content max-h-40 min-w-0 flex-1 resize-none py-1.25 outline-none placeholder:text-muted"
      />
      {running && <IconButton icon={Square} label="Stop the command" onClick={stop} />}
    </div>
  );
}
