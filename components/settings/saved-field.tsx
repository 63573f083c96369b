import { type ReactElement, useState } from "react";
import { Field } from "@/components/setup/form";
import { Outcome, useAction } from "@/components/setup/use-action";
import { Input } from "@/components/ui/input";

interface SavedFieldProps {
  label: string;
  hint: string;
  value: string;
  className: string;
  onSave(typed: string): Promise<void>;
}

/** Saves on Enter, and when the focus leaves. */
export function SavedField({ label, hint, value, className, onSave }: SavedFieldProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const action = useAction();
  const save = (): void => {
    if (typed === undefined) return;
    action.run(async () => {
      await onSave(typed);
      setTyped(undefined);
      return "Saved.";
    });
  };
  return (
    <div className="flex flex-col gap-1">
      <Field label={label} hint={hint}>
        <Input
          className={className}
          value={typed ?? value}
          aria-invalid={action.outcome?.failed}
          onChange={(event) => {
            setTyped(event.target.value);
            action.reset();
          }}
          onBlur={save}
          onKeyDown={(event) => event.key === "Enter" && save()}
        />
      </Field>
      <Outcome of={action} />
    </div>
  );
}
