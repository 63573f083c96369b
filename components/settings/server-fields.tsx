import type { ReactElement } from "react";
import { Field } from "@/components/setup/form";
import { SecretInput } from "@/components/setup/secret-input";
import type { Server, TypedServer } from "@/components/setup/typed-values";
import { Input } from "@/components/ui/input";

const TOKEN_FIELD = {
  label: "Token",
  hint: "Optional. It is sent as a bearer token, and forgotten if the host changes.",
};

interface ServerFieldsProps {
  placeholder: string;
  tokenField?: { label: string; hint: string };
  typed: TypedServer;
  saved: Server | undefined;
  onChange(typed: TypedServer): void;
}

export function ServerFields({
  placeholder,
  tokenField = TOKEN_FIELD,
  typed,
  saved,
  onChange,
}: ServerFieldsProps): ReactElement {
  return (
    <>
      <Field label="URL">
        <Input
          type="url"
          placeholder={placeholder}
          value={typed.url}
          onChange={({ target }) => onChange({ ...typed, url: target.value })}
        />
      </Field>
      <Field {...tokenField}>
        <SecretInput
          saved={saved?.token}
          value={typed.token}
          onChange={({ target }) => onChange({ ...typed, token: target.value })}
        />
      </Field>
    </>
  );
}
