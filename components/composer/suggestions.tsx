import { CornerDownRight } from "lucide-react";
import type { ReactElement } from "react";
import type { PageContext } from "@/page/context";
import { suggestQuestions } from "@/page/suggestions";

export function Suggestions({ page, onAsk }: { page: PageContext; onAsk(question: string): void }): ReactElement {
  return (
    <ul aria-label="Suggested questions">
      {suggestQuestions(page).map((question) => (
        <li key={question}>
          <button
            type="button"
            onClick={() => onAsk(question)}
            className="flex w-full cursor-pointer gap-2 rounded-lg px-2.5 py-1.5 text-left text-muted hover:bg-surface hover:text-ink"
          >
            <CornerDownRight size={14} aria-hidden className="mt-[3px] shrink-0" />
            {question}
          </button>
        </li>
      ))}
    </ul>
  );
}
