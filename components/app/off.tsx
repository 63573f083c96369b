import { union } from "es-toolkit";
import { PowerOff } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { Placeholder } from "@/components/ui/placeholder";
import { reportError } from "@/components/ui/toast";
import { refreshRules, useRules } from "@/components/use-rules";
import { phoenixConnectionFor } from "@/extension/hub/view-link";
import { knownAssistantState, renewAssistantState } from "@/extension/policy/governance";
import { onPolicyChange } from "@/extension/policy/remembered";
import { renewServerPolicy } from "@/extension/policy/rules";
import { type Settings, saveSettings, updateSettings } from "@/extension/settings";
import { type AssistantState, whyOffOn } from "@/phoenix/assistant";
import { useView } from "./view-state";

interface OffProps {
  message: string;
  action: { label: string; run(): Promise<unknown> };
}

function useAssistantState(phoenix: string | undefined): AssistantState | undefined {
  const [known, setKnown] = useState<{ phoenix: string; state: AssistantState }>();
  useEffect(() => {
    if (!phoenix) return;
    let isCurrent = true;
    const read = (): void =>
      void knownAssistantState(phoenixConnectionFor(phoenix)).then(
        (state) => isCurrent && setKnown({ phoenix, state }),
        // The engine asks again before it calls a model, and reports the cause.
        () => {},
      );
    read();
    const stop = onPolicyChange(read);
    return () => {
      isCurrent = false;
      stop();
    };
  }, [phoenix]);
  return known?.phoenix === phoenix ? known?.state : undefined;
}

/** Why Perch is off, everywhere or on the Phoenix in view, and what the user can do about it. */
export function useOff(settings: Settings | undefined): OffProps | undefined {
  const { off, allowedPhoenixes } = useRules();
  const inView = useView((state) => state.phoenix);
  const phoenix = off || (inView && allowedPhoenixes.includes(inView)) ? undefined : inView;
  const assistant = useAssistantState(phoenix);
  if (!settings) return undefined;

  const checkAgain = {
    label: "Check again",
    run: () =>
      Promise.all([
        renewServerPolicy(settings).finally(refreshRules),
        phoenix && renewAssistantState(phoenixConnectionFor(phoenix)),
      ]),
  };
  if (off) {
    const turnOn = { label: "Turn on", run: () => saveSettings({ enabled: true }) };
    return { message: off.message, action: off.by === "user" ? turnOn : checkAgain };
  }
  if (!phoenix || !assistant) return undefined;
  const message = whyOffOn(phoenix, assistant, settings.phoenixesTurnedOn.includes(phoenix));
  const turnOnHere = {
    label: "Turn on for this Phoenix",
    run: () => updateSettings((now) => ({ phoenixesTurnedOn: union(now.phoenixesTurnedOn, [phoenix]) })),
  };
  return message ? { message, action: assistant.isAdmin ? turnOnHere : checkAgain } : undefined;
}

export function Off({ message, action }: OffProps): ReactElement {
  return (
    <main className="flex min-h-0 flex-1 flex-col pb-10">
      <Placeholder icon={PowerOff} title="Perch is off" text={message}>
        <Button onClick={() => action.run().catch(reportError)}>{action.label}</Button>
      </Placeholder>
    </main>
  );
}
