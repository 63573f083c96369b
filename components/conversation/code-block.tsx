import clsx from "clsx";
import type { ReactElement } from "react";
import { CopyButton } from "@/components/ui/copy-button";

interface CodeBlockProps {
  label: string;
  text: string;
  /** For a tool's input or output: wrapped, and scrolling past a few lines. */
  compact?: boolean;
  /** Wrapped. */
  prose?: boolean;
}

export function CodeBlock({ label, text, compact, prose }: CodeBlockProps): ReactElement {
  return (
    <div className="rounded-lg border border-line bg-surface">
      <div className="flex items-center justify-between pl-2.5 text-muted text-xs">
        <span className="truncate">{label}</span>
        <CopyButton label={`Copy ${label}`} text={() => text} />
      </div>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className={clsx(
          "overflow-auto rounded-b-lg px-2.5 pb-2 font-mono text-xs/normal -outline-offset-2",
          (compact || prose) && "wrap-anywhere whitespace-pre-wrap",
          compact && "max-h-56",
        )}
      >
        {text}
      </pre>
    </div>
  );
}
