import { useLiveQuery } from "dexie-react-hooks";
import { compact } from "es-toolkit";
import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { originsFor, PROVIDERS } from "@/agent/catalog";
import type { Credentials, ModelChoice, ProviderId } from "@/agent/models";
import { ProviderForm } from "@/components/setup/provider-form";
import { DIRECT_PROVIDERS } from "@/components/setup/provider-select";
import { secretHint } from "@/components/setup/typed-values";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useRules } from "@/components/use-rules";
import { releaseHosts } from "@/extension/release-hosts";
import { readSavedCredentials, type Settings, saveCredentials, updateSettings } from "@/extension/settings";
import { SOURCES } from "@/lib/policy";
import { EditableRow } from "./editable-row";
import { Card, Section } from "./section";

function describe(provider: ProviderId, credentials: Credentials): string {
  const values = PROVIDERS[provider].fields.map(({ name, secret }) => {
    const value = credentials[name];
    return value && secret ? secretHint(value) : value;
  });
  return compact(values).join(" · ") || "At its usual address";
}

async function removeProvider(provider: ProviderId, credentials: Credentials): Promise<void> {
  const unlessRemoved = (model?: ModelChoice): ModelChoice | undefined =>
    model?.provider === provider ? undefined : model;
  await saveCredentials(provider, undefined);
  await updateSettings(({ model, scanModel }) => ({
    model: unlessRemoved(model),
    scanModel: unlessRemoved(scanModel),
  }));
  await releaseHosts(...originsFor(provider, credentials));
}

export function ProvidersSection({ settings }: { settings: Settings }): ReactElement {
  const saved = useLiveQuery(readSavedCredentials) ?? {};
  const { forbiddenProviders } = useRules();
  const [editing, setEditing] = useState<ProviderId>();
  const finish = async (tested: ModelChoice): Promise<void> => {
    await updateSettings(({ model }) => ({ model: model ?? tested }));
    setEditing(undefined);
  };
  const remote = settings.server ?? settings.backend;
  return (
    <Section
      title="Providers"
      summary={
        remote
          ? `Not in use: your ${settings.server ? "team server" : "backend"} calls models with its own keys.`
          : "Keys stay in this browser, and go only to their own provider."
      }
    >
      <Card>
        {DIRECT_PROVIDERS.map((provider) => {
          const credentials = saved[provider];
          const forbiddenBy = forbiddenProviders[provider];
          return (
            credentials && (
              <EditableRow
                key={provider}
                name={PROVIDERS[provider].label}
                detail={forbiddenBy ? `Forbidden by ${SOURCES[forbiddenBy]}.` : describe(provider, credentials)}
                consequence="Perch forgets its keys. Chats that use its models will need another."
                // With a backend set, a test would not reach the provider.
                onEdit={remote ? undefined : () => setEditing(provider)}
                onRemove={() => removeProvider(provider, credentials)}
              />
            )
          );
        })}
        <div>
          <Button
            disabled={remote !== undefined}
            onClick={() =>
              setEditing(DIRECT_PROVIDERS.find((id) => !saved[id] && !forbiddenProviders[id]) ?? "anthropic")
            }
          >
            <Plus size={14} aria-hidden /> Add a provider
          </Button>
        </div>
      </Card>
      {editing && (
        <Dialog title="Set up a provider" onClose={() => setEditing(undefined)}>
          <ProviderForm settings={settings} initialProvider={editing} submitLabel="Save" onSaved={finish} />
        </Dialog>
      )}
    </Section>
  );
}
