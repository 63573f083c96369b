import { createHash, randomBytes } from "node:crypto";
import { z } from "zod";
import { toProblem } from "@/lib/problem";
import { PhoenixClient } from "@/phoenix/client";
import type { Database } from "./database";
import { RateLimit } from "./rate-limit";
import { Refusal } from "./refusal";

export interface User {
  /** Whose chats these are. */
  owner: string;
  name: string;
  role: string;
  /** The server's own Phoenix, as this user. */
  phoenix: PhoenixClient;
}

/** So long does a revoked key go on working. */
const CHECK_LASTS_MS = 30_000;
const CHECK_TIMEOUT_MS = 10_000;
const WRONG_KEYS_PER_MINUTE = 60;
const MAX_KNOWN_KEYS = 10_000;

const viewerSchema = z.object({
  viewer: z
    .object({ id: z.string(), createdAt: z.string(), username: z.string(), role: z.object({ name: z.string() }) })
    .nullable(),
});

const digest = (secret: string): string => createHash("sha256").update(secret).digest("base64");

function unauthorized(message: string): Refusal {
  return new Refusal(401, "model-setup", message, { "www-authenticate": "Bearer" });
}

/** The token for a Phoenix with no login. The first replica to start makes it for all. */
export async function sharedToken(database: Database): Promise<{ token: string; isNew: boolean }> {
  const made = `perch_${randomBytes(24).toString("base64url")}`;
  const { rows } = await database.query<{ value: string }>(
    "insert into perch_secrets values ('token', $1) on conflict (name) do update set name = 'token' returning value",
    [made],
  );
  const token = rows[0]?.value ?? made;
  return { token, isNew: token === made };
}

/** Finds out who sent a request. Phoenix decides: by the user's API key or, if it has no login, not at all. */
export class Authenticator {
  /** By the key's digest, so that no comparison's time tells anything of a key. Longest unchecked first. */
  readonly #known = new Map<string, { user: Promise<User>; until: number }>();
  readonly #wrongKeys = new RateLimit(WRONG_KEYS_PER_MINUTE, "wrong keys from one address");

  constructor(
    private readonly phoenixUrl: string,
    private readonly token: string,
  ) {}

  async identify(authorization: string | undefined, address: string): Promise<User> {
    const key = /^bearer +([!-~]+) *$/i.exec(authorization ?? "")?.[1];
    if (!key) {
      throw unauthorized(
        "The team server needs your Phoenix API key or, if Phoenix has no login, its own token. Give it in settings; in a terminal, set PHOENIX_API_KEY or PERCH_SERVER_TOKEN.",
      );
    }
    const id = digest(key);
    const known = this.#known.get(id);
    if (known && known.until > Date.now()) return known.user;
    // Behind a load balancer everybody has one address, so a key that has passed is not held up by wrong ones.
    if (!known) this.#wrongKeys.check(address);

    const user = this.#ask(key);
    this.#known.delete(id);
    this.#known.set(id, { user, until: Date.now() + CHECK_LASTS_MS });
    if (this.#known.size > MAX_KNOWN_KEYS) this.#known.delete(this.#known.keys().next().value ?? "");
    return user.catch((error: unknown) => {
      this.#known.delete(id);
      if (error instanceof Refusal && error.status === 401) this.#wrongKeys.count(address);
      throw error;
    });
  }

  async #ask(key: string): Promise<User> {
    // The token may have a passphrase after a colon. Phoenix sees neither.
    const isToken = digest(`${key}:`.slice(0, this.token.length + 1)) === digest(`${this.token}:`);
    const baseUrl = this.phoenixUrl;
    const phoenix = new PhoenixClient({
      baseUrl,
      fetch(url, init) {
        const headers = new Headers(init?.headers);
        // Phoenix ends an idle connection unannounced, which would fail a check that happens to reuse it.
        headers.set("connection", "close");
        if (!isToken) headers.set("authorization", `Bearer ${key}`);
        return fetch(url, { ...init, headers, redirect: "error" });
      },
    });
    const body = { query: "{ viewer { id createdAt username role { name } } }" };
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const { viewer } = await phoenix
      .send("/graphql", { ...init, signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) })
      .then(async (response) => z.object({ data: viewerSchema }).parse(await response.json()).data)
      .catch((error: unknown) => {
        if (toProblem(error).kind === "phoenix-signed-out") {
          throw unauthorized(
            "The team server's Phoenix did not accept the key. Make a personal API key on your Phoenix profile, and use that.",
          );
        }
        const message = `The team server could not check your key with Phoenix at ${baseUrl}. Check that it is running, then retry.`;
        throw new Refusal(503, "phoenix-unreachable", message);
      });

    if (isToken) {
      const owner = `token ${digest(key.slice(this.token.length + 1))}`;
      return { owner, name: "a holder of the token", role: "ADMIN", phoenix };
    }
    if (!viewer) {
      throw unauthorized(
        "The team server did not accept the token. Use the one that perch serve printed: in settings, or in a terminal as PERCH_SERVER_TOKEN.",
      );
    }
    const role = viewer.role.name.toUpperCase();
    if (role === "SYSTEM")
      throw unauthorized("A system key belongs to nobody, so it has no chats. Use a personal API key.");
    // A Phoenix that is set up anew hands out the same ids again.
    return { owner: `${viewer.id} ${Date.parse(viewer.createdAt)}`, name: viewer.username, role, phoenix };
  }
}
