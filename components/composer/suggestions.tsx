import { CornerDownRight } from "lucide-react";
import type { ReactElement } from "react";
import type { PageContext } from "@/page/context";
import { suggestQuestions } from "@/page/suggestions";

interface SuggestionsProps {
  page: PageContext;
  /** They keep their room, so that nothing jumps at the first key. */
  isHidden: boolean;
  onAsk(question: string): void;
}

export function Suggestions({ page, isHidden, onAsk }: SuggestionsProps): ReactElement {
  return (
    <ul aria-label="Suggested questions" className={isHidden ? "invisible" : undefined}>
      {suggestQuestions(page).map((question) => (
        <li key={question}>
          <button
            type="button"
            // A double click asks once.
            onClick={({ detail }) => detail < 2 && onAsk(question)}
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
