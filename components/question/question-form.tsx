import { uniq, xor } from "es-toolkit";
import { type ReactElement, useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import type { Answers, QuestionItem } from "@/tools/tool";
import { QuestionText } from "./question-text";

interface Reply {
  picked: string[];
  typed: string;
}

interface QuestionFormProps {
  items: QuestionItem[];
  onAnswer(answers: Answers): void;
}

export function QuestionForm({ items, onAnswer }: QuestionFormProps): ReactElement {
  const [replies, setReplies] = useState(() => items.map((item) => ({ item, picked: [] as string[], typed: "" })));
  const answers = replies.map(({ picked, typed }) => (typed.trim() ? [...picked, typed.trim()] : picked));
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        onAnswer(answers);
      }}
    >
      {replies.map(({ item, ...reply }, index) => (
        <Choices
          key={index}
          item={item}
          reply={reply}
          onChange={(changed) => setReplies(replies.with(index, { item, ...changed }))}
        />
      ))}
      <div className="sticky bottom-0 -mx-3 flex items-center gap-1.5 border-line border-t bg-raised px-3 py-2">
        <Button type="submit" variant="primary" disabled={answers.flat().length === 0}>
          Answer
        </Button>
        <Button variant="quiet" onClick={() => onAnswer(null)}>
          Skip
        </Button>
        {items.length > 1 && (
          <span className="ml-auto text-muted text-xs">
            {answers.filter((answer) => answer.length > 0).length} of {items.length} answered
          </span>
        )}
      </div>
    </form>
  );
}

interface ChoicesProps {
  item: QuestionItem;
  reply: Reply;
  onChange(reply: Reply): void;
}

/** Where only one answer counts, typing unpicks the choice; picking keeps the text, as a remark on it. */
function Choices({ item, reply: { picked, typed }, onChange }: ChoicesProps): ReactElement {
  const name = useId();
  const type = (text: string): void => onChange({ picked: item.multiple || typed ? picked : [], typed: text });
  return (
    <fieldset aria-label={item.question} className="flex min-w-0 flex-col gap-1.5">
      <QuestionText item={item} />
      {uniq(item.choices).map((choice) => (
        <label
          key={choice}
          className="wrap-anywhere flex cursor-pointer items-start gap-2 rounded-md border border-line px-2 py-1 hover:bg-hover has-checked:border-accent has-checked:bg-accent/10"
        >
          <input
            type={item.multiple ? "checkbox" : "radio"}
            name={name}
            checked={picked.includes(choice)}
            onChange={() => onChange({ picked: item.multiple ? xor(picked, [choice]) : [choice], typed })}
            className="mt-[3px] size-3.5 shrink-0 scroll-mb-14 accent-accent"
          />
          {choice}
        </label>
      ))}
      {item.freeText && (
        <Input
          aria-label="Your own answer"
          placeholder={item.choices.length > 0 ? "Or type your own answer" : "Type your answer"}
          className="scroll-mb-12"
          value={typed}
          onChange={(event) => type(event.target.value)}
        />
      )}
    </fieldset>
  );
}
