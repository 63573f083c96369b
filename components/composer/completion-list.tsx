import clsx from "clsx";
import type { ReactElement } from "react";
import { POPUP } from "@/components/ui/menu";
import type { CompletionMenu } from "./use-completion";

const ABOVE = `${POPUP} absolute -inset-x-px bottom-full mb-1.5`;

const reveal = (option: HTMLElement | null): void => void option?.scrollIntoView({ block: "nearest" });

/** Focus stays in the message box, which points at the active option. */
export function CompletionList({ menu }: { menu: CompletionMenu }): ReactElement | null {
  const { id, label, options, status, active, pick } = menu;
  if (options.length === 0) {
    return status ? (
      <p role="status" className={clsx(ABOVE, "wrap-anywhere px-3 py-2 text-muted")}>
        {status}
      </p>
    ) : null;
  }
  return (
    <div id={id} role="listbox" aria-label={label} className={clsx(ABOVE, "max-h-[min(22rem,45vh)] overflow-y-auto")}>
      {options.map((option, index) => (
        <div
          key={option.mention?.id ?? option.text}
          id={`${id}-${index}`}
          ref={index === active ? reveal : undefined}
          role="option"
          aria-selected={index === active}
          tabIndex={-1}
          title={option.mention ? option.text : option.hint}
          onMouseDown={(event) => {
            event.preventDefault();
            pick(option);
          }}
          className="flex cursor-pointer flex-wrap items-baseline gap-x-2 rounded px-2 py-1.5 hover:bg-hover/50 aria-selected:bg-hover"
        >
          <span className="truncate font-medium">{option.text}</span>{" "}
          <span className={clsx("truncate text-muted text-xs", !option.mention && "basis-full")}>{option.hint}</span>
        </div>
      ))}
    </div>
  );
}
