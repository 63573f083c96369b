import { union, upperFirst } from "es-toolkit";
import { type Feature, SOURCES } from "@/lib/policy";
import { PerchError } from "@/lib/problem";
import { effective, type Rules, whyForbidden } from "@/lib/rules";
import { PROVIDER_IDS } from "./models";
import type { BackendRequest } from "./protocol";

const TOOL_OF = { shell: "bash", subagents: "delegate", docsSearch: "search_phoenix" } as const;

export function checkAllowed(rules: Rules, feature: Feature): void {
  const why = whyForbidden(rules, feature);
  if (why) throw new PerchError("forbidden", why);
}

export function forbiddenTools(rules: Rules): string[] {
  return Object.entries(TOOL_OF).flatMap(([feature, tool]) => (rules.forbidden[feature as Feature] ? [tool] : []));
}

/** A sentence for the user, if the provider is forbidden. One that is not named might be any. */
export function whyProviderForbidden({ forbiddenProviders }: Rules, provider: string | undefined): string | undefined {
  const by = provider ? forbiddenProviders[provider] : Object.values(forbiddenProviders)[0];
  const allowed = PROVIDER_IDS.filter((id) => !forbiddenProviders[id]).join(", ");
  return by && `${upperFirst(SOURCES[by])} allows ${allowed ? `only these providers: ${allowed}` : "no provider"}.`;
}

type Governed = Pick<BackendRequest, "mode" | "model" | "toolsOff" | "webSearch">;

/** The request with all that the rules forbid taken out. Throws if they forbid the request itself. */
export function restrictRequest<Request extends Governed>(request: Request, rules: Rules): Request {
  if (rules.off) throw new PerchError("forbidden", rules.off.message);
  if (request.mode === "subagent") checkAllowed(rules, "subagents");
  const why = whyProviderForbidden(rules, request.model?.provider);
  if (why) throw new PerchError("model-setup", `${why} Pick a model that it allows, or ask your admin.`);
  return {
    ...request,
    webSearch: effective(rules, "webAccess", request.webSearch ?? false).value,
    toolsOff: union(request.toolsOff ?? [], forbiddenTools(rules)),
  };
}
