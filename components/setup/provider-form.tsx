import { useLiveQuery } from "dexie-react-hooks";
import { type ReactElement, useState } from "react";
import { originsFor, PROVIDERS } from "@/agent/catalog";
import { listModels } from "@/agent/list-models";
import type { Credentials, ModelChoice, ProviderId } from "@/agent/models";
import { whyProviderForbidden } from "@/agent/policy";
import { Button } from "@/components/ui/button";
import { useRules } from "@/components/use-rules";
import { engine } from "@/extension/hub/view-link";
import { releaseHosts } from "@/extension/release-hosts";
import { readSavedCredentials, type Settings, saveCredentials, tryCredentials } from "@/extension/settings";
import { PerchError } from "@/lib/problem";
import { CredentialFields } from "./credential-fields";
import { Form } from "./form";
import { requestHostAccess } from "./host-access";
import { ModelNameField } from "./model-name-field";
import { DIRECT_PROVIDERS, ProviderSelect } from "./provider-select";
import { providerForKey, readTypedCredentials } from "./typed-credentials";
import { readModelName } from "./typed-values";
import { useAction } from "./use-action";

interface Draft {
  provider: ProviderId;
  typed: Credentials;
  names: readonly string[];
  name: string;
}

function newDraft(provider: ProviderId, { model }: Settings): Draft {
  const names = PROVIDERS[provider].models;
  return { provider, typed: {}, names, name: model?.provider === provider ? model.name : (names[0] ?? "") };
}

interface ProviderFormProps {
  settings: Settings;
  initialProvider: ProviderId;
  submitLabel: string;
  /** Called once the model has answered and the credentials are saved. */
  onSaved(model: ModelChoice): Promise<void>;
}

/** A provider's credentials and a model to try them on. Only credentials that worked are saved. */
export function ProviderForm({ settings, initialProvider, submitLabel, onSaved }: ProviderFormProps): ReactElement {
  const [draft, setDraft] = useState(() => newDraft(initialProvider, settings));
  const { provider, typed, names, name } = draft;
  const saved = useLiveQuery(readSavedCredentials)?.[provider];
  const action = useAction();
  const forbidden = whyProviderForbidden(useRules(), provider);

  const reachProvider = async (): Promise<Credentials> => {
    if (!settings.consented) throw new PerchError("consent-needed", "Agree under Privacy first, then try again.");
    if (forbidden) throw new PerchError("forbidden", forbidden);
    const credentials = readTypedCredentials(provider, typed, saved);
    await requestHostAccess([...originsFor(provider, credentials), ...(settings.docsSearch ? [settings.docsUrl] : [])]);
    return credentials;
  };
  const list = async (): Promise<void> => {
    const listed = await listModels(provider, await reachProvider());
    const [first] = listed;
    if (!first) throw new PerchError("model-setup", "The server has no models yet. Download one, then list again.");
    setDraft((now) =>
      now.provider === provider ? { ...now, names: listed, name: listed.includes(now.name) ? now.name : first } : now,
    );
  };
  const test = async (): Promise<{ credentials: Credentials; model: ModelChoice }> => {
    const credentials = await reachProvider();
    const model = { provider, name: readModelName(name) };
    await tryCredentials({ [provider]: credentials }, () => engine.testModel(model));
    return { credentials, model };
  };
  const save = async (): Promise<void> => {
    const { credentials, model } = await test();
    await saveCredentials(provider, credentials);
    if (saved) await releaseHosts(...originsFor(provider, saved));
    await onSaved(model);
  };
  const type = (next: Credentials): void => {
    const owner = providerForKey(provider, { ...saved, ...next });
    setDraft({ ...(owner === provider ? draft : newDraft(owner, settings)), typed: next });
  };

  return (
    <Form
      action={action}
      onSubmit={save}
      buttons={
        <>
          <Button type="submit" variant="primary">
            {submitLabel}
          </Button>
          <Button onClick={() => action.run(async () => `${(await test()).model.name} answered.`)}>Test</Button>
          <span role="status" className="text-muted">
            {action.busy && "Trying it…"}
          </span>
        </>
      }
    >
      <ProviderSelect
        providers={DIRECT_PROVIDERS}
        value={provider}
        onChange={(chosen) => setDraft(newDraft(chosen, settings))}
      />
      {forbidden && !action.outcome && <p className="text-warning">{forbidden}</p>}
      <CredentialFields provider={provider} typed={typed} saved={saved} onChange={type} />
      {PROVIDERS[provider].models.length === 0 && (
        <Button className="self-start" onClick={() => action.run(list)}>
          List models
        </Button>
      )}
      <ModelNameField key={provider} names={names} value={name} onChange={(name) => setDraft({ ...draft, name })} />
    </Form>
  );
}
