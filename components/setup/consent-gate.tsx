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
      <div className="sticky bottom-0 -mb-4 flex flex-col gap-2 border-line border-t bg-canvas py-3">
        <Outcome of={action} />
        <Button variant="primary" onClick={() => action.run(() => saveSettings({ consented: true }))}>
          Agree and continue
        </Button>
        <p className="text-muted text-xs">For this browser. Withdraw it any time in settings.</p>
      </div>
    </SetupStep>
  );
}
