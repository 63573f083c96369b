import { type ReactElement, useState } from "react";
import { Input, Select } from "@/components/ui/input";
import { Field } from "./form";

const OTHER = "";

interface ModelNameFieldProps {
  names: readonly string[];
  labelOf?(name: string): string | undefined;
  placeholder?: string;
  value: string;
  onChange(name: string): void;
}

/** One of `names`, or any other that the user types. */
export function ModelNameField({ names, labelOf, placeholder, value, onChange }: ModelNameFieldProps): ReactElement {
  const [isTyping, setTyping] = useState(false);
  const isListed = !isTyping && names.includes(value);
  return (
    <>
      {names.length > 0 && (
        <Field label="Model">
          <Select
            value={isListed ? value : OTHER}
            onChange={({ target }) => {
              setTyping(target.value === OTHER);
              onChange(target.value);
            }}
          >
            {names.map((name) => (
              <option key={name} value={name}>
                {labelOf?.(name) ?? name}
              </option>
            ))}
            <option value={OTHER}>Another model…</option>
          </Select>
        </Field>
      )}
      {!isListed && (
        <Field label="Model name">
          <Input
            placeholder={placeholder}
            spellCheck={false}
            value={value}
            onChange={({ target }) => {
              setTyping(names.length > 0);
              onChange(target.value);
            }}
          />
        </Field>
      )}
    </>
  );
}
