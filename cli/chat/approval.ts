import chalk from "chalk";
import type { Change } from "@/changes/change";
import { readDecision } from "@/cli/preview-text";
import { Field } from "./field";
import type { Prompt } from "./prompt";
import { brief, marked } from "./text";

export interface ApprovalActions {
  accept(): void;
  reject(reason: string): void;
  /** Left out when every row is shown. */
  showMore?(): void;
}

/** A yes counts only if each of its keys, and Enter, was pressed by itself. A reason to refuse may be pasted. */
export function approvalPrompt({ title, irreversible }: Change, actions: ApprovalActions): Prompt {
  const field = new Field();
  let isTyped = true;
  let wasRefused = false;
  const keys = `y applies · n rejects · ${actions.showMore ? "m more rows · " : ""}or a reason not to. Then Enter.`;
  return {
    lines: (width) => [
      chalk.bold(brief(`Apply it? ${title}`, width)),
      ...(irreversible ? [chalk.red("It cannot be undone.")] : []),
      ...marked("", keys, width, chalk.dim),
      ...field.lines(chalk.yellow("? "), width, wasRefused ? "A pasted yes does not count. Type it." : ""),
    ],
    press(key) {
      if (key.name === "escape") return actions.reject("");
      if (!field.text) isTyped = true;
      isTyped &&= key.alone;
      if (key.name !== "return") return void field.press(key);
      if (!field.text.trim()) return;

      const decision = readDecision(field.text);
      field.text = "";
      wasRefused = decision === "yes" && !isTyped;
      if (decision === "more") actions.showMore?.();
      else if (decision !== "yes") actions.reject(decision.reason);
      else if (isTyped) actions.accept();
    },
  };
}
