import type { ReactElement } from "react";
import { PROVIDERS } from "@/agent/catalog";
import { modelChoiceSchema, PROVIDER_IDS, type ProviderId } from "@/agent/models";
import { Select } from "@/components/ui/input";
import { Field } from "./form";

export const DIRECT_PROVIDERS = PROVIDER_IDS.filter((provider) => provider !== "phoenix");

interface ProviderSelectProps {
  providers: readonly ProviderId[];
  value: ProviderId;
  onChange(provider: ProviderId): void;
}

export function ProviderSelect({ providers, value, onChange }: ProviderSelectProps): ReactElement {
  return (
    <Field label="Provider">
      <Select value={value} onChange={({ target }) => onChange(modelChoiceSchema.shape.provider.parse(target.value))}>
        {providers.map((provider) => (
          <option key={provider} value={provider}>
            {PROVIDERS[provider].label}
          </option>
        ))}
      </Select>
    </Field>
  );
}
