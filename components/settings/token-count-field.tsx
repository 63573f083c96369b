import { type ReactElement, useState } from "react";
import { Field } from "@/components/setup/form";
import { readTokenCount } from "@/components/setup/typed-values";
import { Outcome, useAction } from "@/components/setup/use-action";
import { Input } from "@/components/ui/input";

interface TokenCountFieldProps {
  label: string;
  hint: string;
  value: number;
  onSave(tokens: number): Promise<void>;
}

/** Saves on Enter, and when the focus leaves. */
export function TokenCountField({ label, hint, value, onSave }: TokenCountFieldProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const action = useAction();
  const save = (): void => {
    if (typed === undefined) return;
    action.run(async () => {
      await onSave(readTokenCount(typed, label));
      setTyped(undefined);
      return "Saved.";
    });
  };
  return (
    <div className="flex flex-col gap-1">
      <Field label={label} hint={hint}>
        <Input
          className="max-w-40 tabular-nums"
          value={typed ?? value.toLocaleString("en")}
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
