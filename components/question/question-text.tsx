import type { ReactElement } from "react";
import type { QuestionItem } from "@/tools/tool";

export function QuestionText({ item }: { item: QuestionItem }): ReactElement {
  return (
    <>
      <p className="wrap-anywhere whitespace-pre-wrap font-medium">{item.question}</p>
      {item.detail && (
        <pre
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
          tabIndex={0}
          className="wrap-anywhere max-h-48 overflow-y-auto whitespace-pre-wrap rounded-md bg-surface p-2 font-mono text-xs"
        >
          {item.detail}
        </pre>
      )}
    </>
  );
}
