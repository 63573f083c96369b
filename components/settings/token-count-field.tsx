import type { ReactElement } from "react";
import { readTokenCount } from "@/components/setup/typed-values";
import { formatCount } from "@/lib/words";
import { SavedField } from "./saved-field";

interface TokenCountFieldProps {
  label: string;
  hint: string;
  value: number;
  onSave(tokens: number): Promise<void>;
}

export function TokenCountField({ label, hint, value, onSave }: TokenCountFieldProps): ReactElement {
  return (
    <SavedField
      label={label}
      hint={hint}
      value={formatCount(value)}
      className="max-w-40 tabular-nums"
      onSave={(typed) => onSave(readTokenCount(typed, label))}
    />
  );
}
