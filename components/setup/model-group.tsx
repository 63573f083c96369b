import { union } from "es-toolkit";
import { Check } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactElement, useCallback } from "react";
import { PROVIDERS } from "@/agent/catalog";
import { listModels } from "@/agent/list-models";
import type { Credentials, ModelChoice, ProviderId } from "@/agent/models";
import { MenuItem } from "@/components/ui/menu";
import { useLoaded } from "./use-loaded";

interface ModelGroupProps {
  provider: ProviderId;
  /** With them, a server that lists its own models is asked each time the menu opens. */
  credentials: Credentials | undefined;
  /** Shown even where the provider does not list them. */
  inUse: readonly ModelChoice[];
  current: ModelChoice | undefined;
  onChoose(model: ModelChoice): void;
}

/** One provider's part of the model menu. */
export function ModelGroup({ provider, credentials, inUse, current, onChoose }: ModelGroupProps): ReactElement | null {
  const { label, models } = PROVIDERS[provider];
  const listed = useLoaded(
    useCallback(async () => credentials && listModels(provider, credentials), [provider, credentials]),
  );
  const namesInUse = inUse.filter((model) => model.provider === provider).map((model) => model.name);
  const names = union(listed.value ?? models, namesInUse);
  if (names.length === 0 && !listed.error) return null;
  return (
    <DropdownMenu.Group aria-label={label}>
      <DropdownMenu.Label className="px-2 pt-1.5 pb-0.5 text-muted text-xs">{label}</DropdownMenu.Label>
      {names.map((name) => {
        const isCurrent = current?.provider === provider && current.name === name;
        return (
          <MenuItem
            key={name}
            role="menuitemradio"
            aria-checked={isCurrent}
            onSelect={() => onChoose({ provider, name })}
          >
            <span className="wrap-anywhere flex-1">{name}</span>
            {isCurrent && <Check size={14} aria-hidden className="shrink-0" />}
          </MenuItem>
        );
      })}
      {listed.error && <p className="wrap-anywhere max-w-64 px-2 py-1 text-danger text-xs">{listed.error}</p>}
    </DropdownMenu.Group>
  );
}
