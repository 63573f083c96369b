import { cloneElement, type ReactElement, type ReactNode, useId } from "react";
import { type Action, Outcome } from "./use-action";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactElement {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {cloneElement(children, { id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="wrap-anywhere text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

interface FormProps {
  action: Action;
  onSubmit(): Promise<unknown>;
  buttons: ReactNode;
  children: ReactNode;
}

/** Fields, then the outcome of submitting them, then buttons. What was typed stays when submitting fails. */
export function Form({ action, onSubmit, buttons, children }: FormProps): ReactElement {
  return (
    <form
      className="flex min-w-0 flex-col gap-3"
      autoComplete="off"
      noValidate
      onChange={action.reset}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes a dialog's events up through its portal, to any form around its button.
        event.stopPropagation();
        action.run(onSubmit);
      }}
    >
      {children}
      <Outcome of={action} />
      <div className="flex flex-wrap items-center gap-2">{buttons}</div>
    </form>
  );
}
