import { generateId } from "ai";
import { delay } from "es-toolkit";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { clip } from "@/lib/text";
import { API_VERSION, CAPABILITIES, CLIENT_HEADER, refusalSchema, type ServerInfo, serverInfoSchema } from "./protocol";

export interface ServerAddress {
  url: string;
  /** The user's Phoenix API key or, where Phoenix has no login, the server's token. */
  token?: string;
}

interface CallOptions {
  method?: string;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

/** Time for a load balancer to notice that a replica has gone. */
const RETRY_DELAYS_MS = [0, 250, 1_000];
const TIMEOUT_MS = 30_000;
/** A large workspace gets the time that a slow line needs. */
const SLOW_BYTES_PER_MS = 100;

/** One client's connection to `perch serve`. */
export class TeamServer {
  readonly client = generateId();
  readonly url: string;
  #info: Promise<ServerInfo> | undefined;

  constructor(private readonly address: ServerAddress) {
    this.url = address.url.replace(/\/+$/, "");
  }

  /** Rejects unless this is a Perch server that accepts the user and offers all that this client needs. */
  info(): Promise<ServerInfo> {
    this.#info ??= this.#check().catch((error: unknown) => {
      this.#info = undefined;
      throw error;
    });
    return this.#info;
  }

  policy(): Promise<unknown> {
    return this.call(z.unknown(), "/v1/policy");
  }

  /** Only for calls that are safe to repeat: one whose answer is lost is sent again. */
  async call<Data>(schema: z.ZodType<Data>, path: string, options?: CallOptions): Promise<Data> {
    await this.info();
    const result = schema.safeParse(await this.#json(path, options));
    if (result.success) return result.data;
    const issues = clip(z.prettifyError(result.error), 300);
    throw new PerchError("storage", `The team server at ${this.url} sent an unexpected reply to ${path}: ${issues}`);
  }

  /** Resolves only with a 2xx response. */
  async send(path: string, init: RequestInit): Promise<Response> {
    const { token } = this.address;
    const headers = {
      "content-type": "application/json",
      [CLIENT_HEADER]: this.client,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    // The key and the chat go to the address that the user gave, and no further.
    const response = await fetch(this.url + path, { ...init, headers, redirect: "error" }).catch(() => {
      throw this.unreachable();
    });
    if (response.ok) return response;
    const refusal = refusalSchema.safeParse(await response.json().catch(() => undefined)).data;
    if (refusal) throw new PerchError(refusal.kind, refusal.message);
    if (response.status >= 500) throw this.unreachable();
    const message = `${this.url} answered HTTP ${response.status}. Check that this is the address of perch serve.`;
    throw new PerchError("storage", message);
  }

  unreachable(): PerchError {
    const message = `Could not reach the team server at ${this.url}. Check that it is running and its address, then retry.`;
    return new PerchError("disconnected", message);
  }

  async #json(path: string, { method = "GET", query = {}, body }: CallOptions = {}): Promise<unknown> {
    const search = new URLSearchParams(
      Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
    );
    const json = body === undefined ? undefined : JSON.stringify(body);
    for (const pause of [undefined, ...RETRY_DELAYS_MS]) {
      if (pause) await delay(pause);
      const silence = new AbortController();
      const timer = setTimeout(() => silence.abort(), TIMEOUT_MS + (json?.length ?? 0) / SLOW_BYTES_PER_MS);
      try {
        const init = { method, body: json, signal: silence.signal };
        const response = await this.send(search.size > 0 ? `${path}?${search}` : path, init);
        clearTimeout(timer);
        return response.headers.get("content-type")?.includes("json") ? await response.json() : undefined;
      } catch (error) {
        if (error instanceof PerchError && error.kind !== "disconnected") throw error;
        if (silence.signal.aborted) break;
      } finally {
        clearTimeout(timer);
      }
    }
    throw this.unreachable();
  }

  async #check(): Promise<ServerInfo> {
    const reply = await this.#json("/v1/server");
    const { data } = serverInfoSchema.pick({ name: true, version: true, apiVersion: true }).safeParse(reply);
    if (!data)
      throw new PerchError("model-setup", `${this.url} is not a Perch server. Give the address of perch serve.`);
    const info = serverInfoSchema.safeParse(reply).data;
    if (info?.apiVersion === API_VERSION && CAPABILITIES.every((name) => info.capabilities.includes(name))) return info;
    const older = data.apiVersion > API_VERSION ? "Update Perch here" : "Ask its admin to update it";
    const message = `The team server at ${this.url} runs Perch ${data.version}, which this Perch cannot use. ${older}.`;
    throw new PerchError("model-setup", message);
  }
}
