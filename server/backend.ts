import { createBackend } from "@/agent/backend";
import { PROVIDERS } from "@/agent/catalog";
import { PROVIDER_IDS, type ProviderId } from "@/agent/models";
import { restrictRequest } from "@/agent/policy";
import type { ParsedRequest } from "@/agent/request";
import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import { mergePolicies } from "@/lib/rules";
import type { User } from "./auth";
import type { ServerSettings } from "./settings";

export function providersOf({ credentials, policy }: ServerSettings): ProviderId[] {
  return PROVIDER_IDS.filter((id) => (id === "phoenix" || credentials[id]) && (policy.providers?.includes(id) ?? true));
}

/** Holds a request to the policy and to the server's providers, whatever its client has done. */
function restrict(request: ParsedRequest, settings: ServerSettings): ParsedRequest {
  const model = request.model ?? settings.defaultModel;
  const allowed = restrictRequest(
    { ...request, model },
    mergePolicies([{ source: "server", policy: settings.policy }]),
  );
  const offered = providersOf(settings);
  if (!model || offered.includes(model.provider)) return allowed;
  const labels = offered.map((id) => PROVIDERS[id].label).join(", ");
  const message = `The team server does not offer ${PROVIDERS[model.provider].label}. Pick a model of: ${labels}.`;
  throw new PerchError("model-setup", message);
}

/** The backend with the server's provider keys. It borrows models only from its own Phoenix, and only as `user`. */
export function backendFor(settings: ServerSettings, user: User): Fetch {
  const backend = createBackend({
    credentials: (provider) => settings.credentials[provider],
    defaultModel: settings.defaultModel,
    docsUrl: settings.docsUrl,
    restrict: (request) => restrict(request, settings),
    phoenix(baseUrl) {
      if (baseUrl === settings.phoenix) return user.phoenix;
      const message = `The team server borrows models only from its own Phoenix, ${settings.phoenix}. Pick another model.`;
      throw new PerchError("model-setup", message);
    },
  });
  return (url, init) => backend(new Request(url, init));
}
