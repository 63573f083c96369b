import { useLiveQuery } from "dexie-react-hooks";
import { ChevronDown } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactElement, useState } from "react";
import type { ModelChoice, ProviderId } from "@/agent/models";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { openSettings } from "@/components/ui/open-settings";
import { useRules } from "@/components/use-rules";
import { useSettings } from "@/components/use-settings";
import { readSavedCredentials } from "@/extension/settings";
import { ModelGroup } from "./model-group";
import { OtherModelDialog } from "./other-model-dialog";
import { PhoenixModelDialog } from "./phoenix-model-dialog";
import { DIRECT_PROVIDERS } from "./provider-select";

interface ModelPickerProps {
  /** Without one, as on the settings page, the menu offers neither Phoenix's models nor the way to settings. */
  phoenix?: string;
  value: ModelChoice | undefined;
  onChange(model: ModelChoice): void;
  temporary?: boolean;
  /** Picks the model for scans, which with no value is the chat's and not the default. */
  forScans?: boolean;
}

/** The name of one of Phoenix's models starts with its provider there, which can be a long id. */
function labelOf(model: ModelChoice | undefined): string | undefined {
  return model?.provider === "phoenix" ? `${model.name.replace(/^(custom:)?[^:]*:/, "")} (Phoenix)` : model?.name;
}

export function ModelPicker({ phoenix, value, onChange, temporary, forScans }: ModelPickerProps): ReactElement | null {
  const settings = useSettings();
  const { forbiddenProviders } = useRules();
  const credentials = useLiveQuery(readSavedCredentials);
  const [dialog, setDialog] = useState<"other" | "phoenix">();
  if (!settings || !credentials) return null;

  const current = forScans ? value : (value ?? settings.model);
  const remote = settings.server ?? settings.backend;
  const label = labelOf(current) ?? (forScans ? "Same as chat" : remote ? "Backend's choice" : "None");
  // A backend has keys of its own, which this browser knows nothing of.
  const providers: ProviderId[] = DIRECT_PROVIDERS.filter(
    (provider) => settings.server?.providers.includes(provider) ?? (settings.backend || credentials[provider]),
  ).filter((provider) => !forbiddenProviders[provider]);
  const inUse = [current, settings.model].filter((model) => model !== undefined);
  const choose = (model: ModelChoice): void =>
    // A model that is in use keeps the context window stated for it.
    onChange(inUse.find(({ provider, name }) => provider === model.provider && name === model.name) ?? model);
  const close = (): void => setDialog(undefined);

  return (
    <>
      <Menu
        trigger={
          <Button
            variant="quiet"
            aria-label={`${forScans ? "Model for scans" : "Model"}: ${label}`}
            title={label}
            className="min-w-0 max-w-full shrink!"
          >
            <span className="truncate">{label}</span>
            <ChevronDown size={13} aria-hidden className="shrink-0" />
          </Button>
        }
      >
        {providers.map((provider) => (
          <ModelGroup
            key={provider}
            provider={provider}
            credentials={settings.consented && !remote ? credentials[provider] : undefined}
            inUse={inUse}
            current={current}
            onChoose={choose}
          />
        ))}
        {providers.length > 0 && <DropdownMenu.Separator className="my-1 h-px bg-line" />}
        {phoenix && !remote && !forbiddenProviders.phoenix && (
          <MenuItem disabled={temporary} onSelect={() => setDialog("phoenix")}>
            {temporary ? "Phoenix's models: not in a temporary chat" : "Phoenix's models…"}
          </MenuItem>
        )}
        <MenuItem disabled={providers.length === 0} onSelect={() => setDialog("other")}>
          Another model…
        </MenuItem>
        {phoenix && <MenuItem onSelect={openSettings}>Providers and keys…</MenuItem>}
      </Menu>
      {dialog === "other" && <OtherModelDialog providers={providers} onChoose={choose} onClose={close} />}
      {dialog === "phoenix" && phoenix && <PhoenixModelDialog phoenix={phoenix} onChoose={choose} onClose={close} />}
    </>
  );
}
