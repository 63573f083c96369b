import type { ReactElement } from "react";
import { ConsentGate } from "@/components/setup/consent-gate";
import { ModelSetup } from "@/components/setup/model-setup";

export function FirstRun({ phoenix, consented }: { phoenix: string; consented: boolean }): ReactElement {
  return consented ? <ModelSetup phoenix={phoenix} /> : <ConsentGate />;
}
