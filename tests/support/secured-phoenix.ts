import type { BrowserContext } from "@playwright/test";
import { once } from "es-toolkit";
import { z } from "zod";
import { PhoenixClient } from "@/phoenix/client";
import { PhoenixSeeder } from "@/scripts/lib/phoenix-seeder";
import { startProxy } from "./proxy";
import { startTestPhoenix, type TestPhoenix } from "./start-phoenix";

const ROLES = ["admin", "member", "viewer"] as const;
export type Role = (typeof ROLES)[number];

const ROOT_PATH = "/tools/ml/phoenix";
const ADMIN_SECRET = "admin-secret-of-a-throwaway-phoenix-1";
const FIRST_PASSWORD = "first-password";

const accountOf = (role: Role) => ({ email: `${role}@example.com`, password: "test-password" });

async function clientSignedIn(baseUrl: string, account: object): Promise<PhoenixClient> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${baseUrl}/auth/login`, { method: "POST", headers, body: JSON.stringify(account) });
  if (!response.ok) throw new Error(`Could not sign in: ${await response.text()}`);
  const cookie = response.headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");
  return new PhoenixClient({ baseUrl, fetch: (url, init) => fetch(url, { ...init, headers: { ...headers, cookie } }) });
}

async function addUser(url: string, role: Role): Promise<void> {
  const { email, password } = accountOf(role);
  const user = {
    email,
    username: `test-${role}`,
    role: role.toUpperCase(),
    auth_method: "LOCAL",
    password: FIRST_PASSWORD,
  };
  const body = { user, send_welcome_email: false };
  await new PhoenixSeeder(url, ADMIN_SECRET).client.rest(z.unknown(), "/v1/users", { method: "POST", body });
  // Until a new user has changed their password, Phoenix shows them nothing but the form for it.
  const client = await clientSignedIn(url, { email, password: FIRST_PASSWORD });
  await client.graphql(
    z.unknown(),
    "mutation ($input: PatchViewerInput!) { patchViewer(input: $input) { __typename } }",
    {
      input: { currentPassword: FIRST_PASSWORD, newPassword: password },
    },
  );
}

/** A Phoenix as a company runs it: login, a CSRF check, and a proxy at a root path. The first request starts it. */
export async function serveSecuredPhoenix(): Promise<TestPhoenix> {
  let phoenix: TestPhoenix | undefined;
  const start = once(async () => {
    phoenix = await startTestPhoenix({
      PHOENIX_ENABLE_AUTH: "true",
      PHOENIX_SECRET: "signing-secret-of-a-throwaway-phoenix-1",
      PHOENIX_ADMIN_SECRET: ADMIN_SECRET,
      PHOENIX_DISABLE_RATE_LIMIT: "true",
      PHOENIX_CSRF_TRUSTED_ORIGINS: proxy.url,
      PHOENIX_HOST_ROOT_PATH: ROOT_PATH,
    });
    for (const role of ROLES) await addUser(phoenix.url, role);
    return phoenix.url;
  });
  const proxy = await startProxy(start, [ROOT_PATH]);
  return {
    url: proxy.url + ROOT_PATH,
    shutDown: () => start().then(() => phoenix!.shutDown()),
    async stop() {
      await proxy.close();
      await phoenix?.stop();
    },
  };
}

export interface SecuredPhoenix {
  /** With the root path. */
  url: string;
  /** Writes as an administrator, as in `loadTrace(failedRefund, secured.seeder)`. */
  seeder: PhoenixSeeder;
  createApiKey(role: Role): Promise<string>;
  /** Gives the browser that user's cookies, `phoenix-access-token` and `phoenix-refresh-token`. */
  signIn(context: BrowserContext, role: Role): Promise<void>;
}

/** The run's Phoenix with login, shared by all tests. Waits for it to start. */
export async function securedPhoenix(url = process.env.PERCH_TEST_SECURED_PHOENIX ?? ""): Promise<SecuredPhoenix> {
  const health = await fetch(`${url}/healthz`);
  if (!health.ok) throw new Error(`The Phoenix with login did not start: ${await health.text()}`);
  return {
    url,
    seeder: new PhoenixSeeder(url, ADMIN_SECRET),
    async createApiKey(role) {
      const client = await clientSignedIn(url, accountOf(role));
      const schema = z.object({ key: z.object({ jwt: z.string() }) });
      return (await client.graphql(schema, 'mutation { key: createUserApiKey(input: { name: "test" }) { jwt } }')).key
        .jwt;
    },
    async signIn(context, role) {
      await context.request.post(`${url}/auth/login`, { data: accountOf(role), failOnStatusCode: true });
    },
  };
}
