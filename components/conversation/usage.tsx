import { sumBy } from "es-toolkit";
import { ChevronUp } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ModelChoice } from "@/agent/models";
import type { Usage as Tokens } from "@/agent/protocol";
import type { ChatMessage } from "@/chat/types";
import { contextUse } from "@/chat/usage";
import { formatCount } from "@/lib/words";

const ROWS: { label: string; partOfPrompt?: true; count(tokens: Tokens): number }[] = [
  { label: "Prompt", count: (tokens) => tokens.prompt },
  { label: "Uncached", partOfPrompt: true, count: (tokens) => tokens.prompt - tokens.cacheRead - tokens.cacheWrite },
  { label: "Cache read", partOfPrompt: true, count: (tokens) => tokens.cacheRead },
  { label: "Cache write", partOfPrompt: true, count: (tokens) => tokens.cacheWrite },
  { label: "Completion", count: (tokens) => tokens.completion },
];

function Breakdown({ steps }: { steps: Tokens[] }): ReactElement {
  return (
    <table aria-label="Tokens" className="mb-2 w-full text-right tabular-nums">
      <thead>
        <tr className="border-line border-b *:py-1 *:font-normal">
          <th className="text-left">Tokens</th>
          <th>Last step</th>
          <th>Whole chat</th>
        </tr>
      </thead>
      <tbody>
        {ROWS.map(({ label, partOfPrompt, count }) => (
          <tr key={label} className={partOfPrompt ? "*:pt-1 *:first:pl-3" : "text-ink *:pt-1"}>
            <th scope="row" className="text-left font-normal">
              {label}
            </th>
            {Object.entries({ last: steps.slice(-1), all: steps }).map(([column, counted]) => (
              <td key={column}>{formatCount(sumBy(counted, count))}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** How full the model's context is, expanding to where the tokens went. */
export function Usage({ messages, model }: { messages: ChatMessage[]; model: ModelChoice | undefined }): ReactElement {
  const [open, setOpen] = useState(false);
  const context = contextUse(messages, model);
  if (!context) return <div className="h-3 shrink-0" />;

  return (
    <div className="mx-auto w-full max-w-3xl shrink-0 px-3 text-muted text-xs">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="group ml-auto flex h-7 cursor-pointer items-center gap-1.5 rounded tabular-nums -outline-offset-2 hover:text-ink"
      >
        <span aria-hidden className="h-1 w-8 overflow-hidden rounded-full bg-line">
          <span className="block h-full bg-current" style={{ width: `${100 * context.share}%` }} />
        </span>
        {context.label}
        <ChevronUp size={12} aria-hidden className="group-aria-expanded:rotate-180" />
      </button>
      {open && <Breakdown steps={messages.flatMap(({ metadata }) => metadata?.usage ?? [])} />}
    </div>
  );
}
