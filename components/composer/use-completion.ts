import { type KeyboardEvent, useId, useState } from "react";
import { type Completion, type Completions, useCommands, useObjects } from "./completion-sources";
import type { Trigger } from "./trigger";

export interface CompletionMenu extends Completions {
  id: string;
  label: string;
  active: number;
  pick(option: Completion): void;
  /** True if the key was the menu's. */
  takeKey(event: KeyboardEvent): boolean;
}

export function useCompletion(
  phoenix: string,
  typed: Trigger | undefined,
  onPick: (option: Completion, trigger: Trigger) => void,
): CompletionMenu {
  const id = useId();
  const [dismissedAt, setDismissedAt] = useState<number>();
  if (!typed && dismissedAt !== undefined) setDismissedAt(undefined);
  const trigger = typed?.start === dismissedAt ? undefined : typed;

  const commands = useCommands(trigger?.sign === "/" ? trigger.query : undefined);
  const objects = useObjects(phoenix, trigger?.sign === "@" ? trigger.query : undefined);
  const { options, status } = trigger?.sign === "/" ? commands : objects;
  const [moved, setMoved] = useState<{ query?: string; index: number }>({ index: 0 });
  const active = moved.query === trigger?.query && moved.index < options.length ? moved.index : 0;
  const pick = (option: Completion): void => trigger && onPick(option, trigger);

  function takeKey({ key, shiftKey }: KeyboardEvent): boolean {
    const option = options[active];
    if (!trigger || shiftKey) return false;
    if (key === "Escape" && (option || status)) setDismissedAt(trigger.start);
    else if (!option) return false;
    else if (key === "ArrowDown" || key === "ArrowUp") {
      const step = key === "ArrowDown" ? 1 : options.length - 1;
      setMoved({ query: trigger.query, index: (active + step) % options.length });
    } else if (key === "Tab" || (key === "Enter" && option.text !== `/${trigger.query}`)) pick(option);
    else return false;
    return true;
  }

  const label = trigger?.sign === "/" ? "Commands and skills" : "Phoenix objects";
  return { id, label, options, status, active, pick, takeKey };
}
