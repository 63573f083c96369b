import { type ReactElement, useState } from "react";
import type { ModelChoice } from "@/agent/models";
import { openSettings } from "@/components/ui/open-settings";
import { useSettings } from "@/components/use-settings";
import { saveSettings } from "@/extension/settings";
import { PhoenixModelDialog } from "./phoenix-model-dialog";
import { ProviderForm } from "./provider-form";
import { SetupStep } from "./setup-step";

const LINK = "cursor-pointer text-left text-accent underline";

const saveModel = (model: ModelChoice): Promise<void> => saveSettings({ model });

export function ModelSetup({ phoenix }: { phoenix: string | undefined }): ReactElement | null {
  const settings = useSettings();
  const [isChoosingFromPhoenix, setChoosingFromPhoenix] = useState(false);
  if (!settings) return null;
  return (
    <SetupStep title="Choose a model">
      <ProviderForm
        settings={settings}
        initialProvider={
          settings.model && settings.model.provider !== "phoenix" ? settings.model.provider : "anthropic"
        }
        submitLabel="Start"
        onSaved={saveModel}
      />
      <div className="mt-1 flex flex-col items-start gap-1.5 border-line border-t pt-3">
        <p className="text-muted">No key?</p>
        {phoenix && (
          <button type="button" className={LINK} onClick={() => setChoosingFromPhoenix(true)}>
            Use one of this Phoenix's models
          </button>
        )}
        <button type="button" className={LINK} onClick={openSettings}>
          Connect to your team's server in settings
        </button>
      </div>
      {phoenix && isChoosingFromPhoenix && (
        <PhoenixModelDialog phoenix={phoenix} onChoose={saveModel} onClose={() => setChoosingFromPhoenix(false)} />
      )}
    </SetupStep>
  );
}
