import { partition } from "es-toolkit";
import type { ReactElement } from "react";
import { type CredentialField, PROVIDERS } from "@/agent/catalog";
import type { Credentials, ProviderId } from "@/agent/models";
import { Input } from "@/components/ui/input";
import { Field } from "./form";
import { SecretInput } from "./secret-input";

interface CredentialFieldsProps {
  provider: ProviderId;
  typed: Credentials;
  saved: Credentials | undefined;
  onChange(typed: Credentials): void;
}

export function CredentialFields({ provider, typed, saved, onChange }: CredentialFieldsProps): ReactElement {
  const { fields, keyUrl } = PROVIDERS[provider];
  // A provider that hands out keys has an address of its own, and most people need nothing but the key.
  const [rare, usual] = partition(fields, ({ name, required }) => !!keyUrl && !required && !/apiKey|region/.test(name));

  const renderField = ({ name, label, secret, placeholder }: CredentialField): ReactElement => {
    const input = {
      placeholder,
      value: typed[name] ?? (secret ? "" : (saved?.[name] ?? "")),
      onChange: (event: { target: { value: string } }) => onChange({ ...typed, [name]: event.target.value }),
    };
    const hint = name === "apiKey" && keyUrl && (
      <>
        Kept in this browser.{" "}
        <a href={keyUrl} target="_blank" rel="noreferrer" className="text-accent underline">
          Get a key
        </a>
      </>
    );
    return (
      <Field key={name} label={label} hint={hint}>
        {secret ? <SecretInput {...input} saved={saved?.[name]} /> : <Input {...input} spellCheck={false} />}
      </Field>
    );
  };

  return (
    <>
      {usual.map(renderField)}
      {rare.length > 0 && (
        <details open={rare.some(({ name }) => saved?.[name])}>
          <summary className="w-fit cursor-pointer text-muted">More options</summary>
          <div className="mt-3 flex flex-col gap-3">{rare.map(renderField)}</div>
        </details>
      )}
    </>
  );
}
