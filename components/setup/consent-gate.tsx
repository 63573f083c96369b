import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { useSettings } from "@/components/use-settings";
import { saveSettings } from "@/extension/settings";
import { DataUse } from "./data-use";
import { SetupStep } from "./setup-step";
import { Outcome, useAction } from "./use-action";

export function ConsentGate(): ReactElement | null {
  const settings = useSettings();
  const action = useAction();
  if (!settings) return null;
  return (
    <SetupStep title="Before you start">
      <p>Perch reads Phoenix with your own login. Once you agree, it sends data to these services:</p>
      <DataUse settings={settings} />
      <Outcome of={action} />
      <Button variant="primary" onClick={() => action.run(() => saveSettings({ consented: true }))}>
        Agree and continue
      </Button>
      <p className="text-muted text-xs">This holds for this browser. You can withdraw it in settings.</p>
    </SetupStep>
  );
}
