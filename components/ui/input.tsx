import clsx from "clsx";
import type { ComponentProps, ReactElement } from "react";

const FIELD =
  "w-full min-w-0 rounded border border-line-strong bg-raised px-2 -outline-offset-1 placeholder:text-muted";

export function Input({ className, ...props }: ComponentProps<"input">): ReactElement {
  return <input className={clsx(FIELD, "h-8", className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactElement {
  return <select className={clsx(FIELD, "h-8", className)} {...props} />;
}

export function TextArea({ className, ...props }: ComponentProps<"textarea">): ReactElement {
  return <textarea className={clsx(FIELD, "py-1.5", className)} {...props} />;
}
