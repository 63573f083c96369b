import type { ReactElement } from "react";
import { PROVIDERS } from "@/agent/catalog";
import { contextTokensOf } from "@/agent/models";
import { ModelPicker } from "@/components/setup/model-picker";
import { Button } from "@/components/ui/button";
import { type Settings, saveSettings } from "@/extension/settings";
import { Card, Section } from "./section";
import { TokenCountField } from "./token-count-field";

export function ModelSection({ settings: { model, scanModel } }: { settings: Settings }): ReactElement {
  return (
    <Section
      title="Default model"
      summary="New chats start with it. It follows the model that you last picked in a chat."
    >
      <Card>
        <div className="flex items-center justify-between gap-3">
          <span className="shrink-0 font-medium">{model ? PROVIDERS[model.provider].label : "Model"}</span>
          <ModelPicker value={model} onChange={(chosen) => saveSettings({ model: chosen })} />
        </div>
        {model && (
          <TokenCountField
            key={model.name}
            label="Context window"
            hint="In tokens. Perch compacts a chat before it is full. For a local model, enter what its server is set to."
            value={contextTokensOf(model)}
            onSave={(contextTokens) => saveSettings({ model: { ...model, contextTokens } })}
          />
        )}
      </Card>
      <Card>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <div className="min-w-0 flex-1">
            <p className="font-medium">Model for scans</p>
            <p className="text-muted text-xs">A scan reads every trace, so a cheaper model saves the most here.</p>
          </div>
          {scanModel && <Button onClick={() => saveSettings({ scanModel: undefined })}>Reset</Button>}
          <ModelPicker forScans value={scanModel} onChange={(chosen) => saveSettings({ scanModel: chosen })} />
        </div>
      </Card>
    </Section>
  );
}
