import { type ComponentProps, type KeyboardEvent, type ReactElement, type RefObject, useState } from "react";
import { flushSync } from "react-dom";
import type { PageObject } from "@/page/context";
import { CompletionList } from "./completion-list";
import { triggerAt } from "./trigger";
import { useCompletion } from "./use-completion";

interface MessageFieldProps extends Pick<ComponentProps<"textarea">, "placeholder" | "onPaste"> {
  ref: RefObject<HTMLTextAreaElement | null>;
  phoenix: string;
  text: string;
  mentions: PageObject[];
  onEdit(text: string): void;
  onMention(object: PageObject): void;
  onEnter(): void;
}

/** The growing textarea, with its `/` and `@` menus. */
export function MessageField(props: MessageFieldProps): ReactElement {
  const { ref, phoenix, text, mentions, onEdit, onMention, onEnter, ...textarea } = props;
  const [caret, setCaret] = useState<number>();
  const typed = caret === undefined ? undefined : triggerAt(text, caret, mentions);

  const menu = useCompletion(phoenix, typed, (option, { start }) => {
    const head = `${text.slice(0, start)}${option.text} `;
    if (option.mention) onMention(option.mention);
    flushSync(() => onEdit(head + text.slice(caret).replace(/^ /, "")));
    ref.current?.setSelectionRange(head.length, head.length);
    setCaret(head.length);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (menu.takeKey(event)) {
      event.preventDefault();
      // Escape would otherwise close the overlay as well.
      event.stopPropagation();
    } else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      onEnter();
    }
  }

  const hasOptions = menu.options.length > 0;
  return (
    <>
      <CompletionList menu={menu} />
      <textarea
        {...textarea}
        ref={ref}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={hasOptions ? menu.id : undefined}
        aria-activedescendant={hasOptions ? `${menu.id}-${menu.active}` : undefined}
        value={text}
        onChange={({ target }) => {
          onEdit(target.value);
          setCaret(target.selectionEnd);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
        className="field-sizing-content block max-h-[30vh] min-h-11 w-full resize-none px-3 py-2.5 outline-none placeholder:text-muted"
      />
    </>
  );
}
