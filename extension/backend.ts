import { browser } from "wxt/browser";
import { createBackend } from "@/agent/backend";
import type { Credentials, ProviderId } from "@/agent/models";
import { restrictRequest, whyProviderForbidden } from "@/agent/policy";
import { type ParsedRequest, refuse } from "@/agent/request";
import { serverBackend } from "@/chat/remote/backend";
import { TeamServer } from "@/chat/remote/team-server";
import { cached } from "@/lib/cached";
import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import { mergePolicies } from "@/lib/rules";
import { PhoenixClient } from "@/phoenix/client";
import { keepBackgroundAlive } from "./keep-alive";
import { askBrowserPolicy } from "./policy/browser-policy";
import { recentCredentials, recentSettings } from "./recent";
import { readCredentialsOnTrial, type Settings } from "./settings";

const recentPolicy = cached(askBrowserPolicy, (forget) => browser.storage.onChanged.addListener(forget));

/** A test of new credentials is a plain request, so a chat's steps keep to the saved ones meanwhile. */
async function credentialsFor(provider: ProviderId, { mode }: ParsedRequest): Promise<Credentials | undefined> {
  const onTrial = mode === "plain" ? await readCredentialsOnTrial() : {};
  return onTrial[provider] ?? (await recentCredentials())[provider];
}

async function keepingAlive(respond: () => Promise<Response>): Promise<Response> {
  const release = keepBackgroundAlive();
  const response = await respond().catch(refuse);
  if (!response.body) {
    release();
    return response;
  }
  const { readable, writable } = new TransformStream();
  response.body.pipeTo(writable).then(release, release);
  return new Response(readable, response);
}

async function forward(request: Request, { url, token }: NonNullable<Settings["backend"]>): Promise<Response> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: await request.text(),
    signal: request.signal,
    // The chat goes to the address that the user consented to, and no further.
    redirect: "error",
  }).catch(() => {
    const message = `Could not reach the backend at ${url}. Check that it is running and its URL in settings, then retry.`;
    throw new PerchError("provider-failed", message);
  });
  if (response.status !== 401) return response;
  throw new PerchError(
    "model-setup",
    `The backend at ${url} did not accept the token. Correct it in settings, then retry.`,
  );
}

/** In the background worker: checks consent and policy, then calls the embedded backend or the one named in settings. */
export function createBackendFetch(phoenixFetch: (baseUrl: string) => Fetch): Fetch {
  const respond = async (request: Request): Promise<Response> => {
    const [settings, policy] = await Promise.all([recentSettings(), recentPolicy()]);
    // A team server holds requests to its own policy.
    const rules = mergePolicies([policy]);
    if (rules.off) throw new PerchError("forbidden", rules.off.message);
    if (!settings.consented) {
      throw new PerchError(
        "consent-needed",
        "Perch sends nothing to a model until you agree. Open its panel to do so.",
      );
    }
    if (settings.server) return serverBackend(new TeamServer(settings.server))(request);
    if (settings.backend) {
      // Nobody can tell which provider it calls.
      const why = whyProviderForbidden(rules, undefined);
      if (why) throw new PerchError("model-setup", `${why} Stop using your own backend in settings.`);
      return forward(request, settings.backend);
    }
    return createBackend({
      credentials: credentialsFor,
      defaultModel: settings.model,
      docsUrl: settings.docsUrl,
      restrict: (parsed) => restrictRequest({ ...parsed, model: parsed.model ?? settings.model }, rules),
      phoenix: (baseUrl) => new PhoenixClient({ baseUrl, fetch: phoenixFetch(baseUrl) }),
      mayRecordIn: (baseUrl) => settings.phoenixModelsAccepted.includes(baseUrl),
    })(request);
  };
  return (input, init) => keepingAlive(() => respond(new Request(input, init)));
}
