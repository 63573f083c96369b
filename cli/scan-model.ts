import { createBackend } from "@/agent/backend";
import { type Governance, governBackend } from "@/chat/governed-host";
import { askForScan, toScanModel } from "@/chat/scan-model";
import type { ModelCall, ModelReply, ScanModel } from "@/jobs/scan/types";
import { PerchError } from "@/lib/problem";
import { PhoenixClient, type PhoenixConnection } from "@/phoenix/client";
import { chooseModel } from "./model-options";
import type { CliOptions } from "./options";

export function chooseScanModel(name: string | undefined, options: CliOptions): ScanModel {
  return toScanModel(chooseModel({ ...options, model: options.model ?? name }, process.env).model, name);
}

/** A stored scan keeps its model, whatever this process's own is. */
export function askModel(
  call: ModelCall,
  phoenix: PhoenixConnection,
  options: CliOptions,
  governance: Governance,
): Promise<ModelReply> {
  const { provider, name } = call.scan.model;
  const implied = options.baseUrl === undefined ? provider : undefined;
  const { model, credentials } = chooseModel(
    { ...options, provider: options.provider ?? implied, model: name },
    process.env,
  );
  if (model.provider !== provider) {
    throw new PerchError("model-setup", `This scan uses ${name} at ${provider}. Give --provider ${provider}.`);
  }
  const backend = createBackend({ credentials: () => credentials, phoenix: () => new PhoenixClient(phoenix) });
  return askForScan(
    governBackend((url, init) => backend(new Request(url, init)), governance),
    call,
  );
}
