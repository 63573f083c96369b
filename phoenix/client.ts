import { retry } from "es-toolkit";
import { ClientError, GraphQLClient } from "graphql-request";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import { ERROR_EXCERPT_LENGTH, PhoenixStatusError, unreachable } from "./errors";

export interface PhoenixConnection {
  /** Origin and root path, with no trailing slash. It is also the identity of a Phoenix. */
  baseUrl: string;
  /** Sends a request as the user. */
  fetch: Fetch;
}

export interface RestOptions {
  method?: string;
  query?: Record<string, string | number | boolean | readonly string[] | undefined>;
  body?: unknown;
}

const RECONNECTS = 2;

/** The tab that carries a request can close or reload under it. A read then goes again, by another route. */
function repeatIfSafe<Result>(isRead: boolean, request: () => Promise<Result>): Promise<Result> {
  const shouldRetry = (error: unknown): boolean =>
    isRead && error instanceof PerchError && error.kind === "disconnected";
  return retry(request, { retries: RECONNECTS, shouldRetry });
}

/** The one way to Phoenix. Every failure is a `PerchError` that names the cause and the next step. */
export class PhoenixClient {
  readonly baseUrl: string;
  /** Whether Phoenix has taken a write from this client, whatever has failed since. */
  hasWritten = false;

  constructor(
    private readonly connection: PhoenixConnection,
    private readonly signal?: AbortSignal,
  ) {
    this.baseUrl = connection.baseUrl;
  }

  /** Sends a request to a path under the root. Resolves only with a 2xx response. */
  async send(path: string, init?: RequestInit): Promise<Response> {
    const signal = init?.signal ?? this.signal;
    const response = await this.connection.fetch(this.baseUrl + path, { ...init, signal }).catch((error: unknown) => {
      throw this.explainNetworkError(error);
    });
    if (response.ok) return response;
    throw new PhoenixStatusError(this.baseUrl, path, response.status, await response.text());
  }

  async graphql<Data>(schema: z.ZodType<Data>, query: string, variables?: object): Promise<Data> {
    const client = new GraphQLClient(`${this.baseUrl}/graphql`, {
      fetch: (_url, init) => this.sendForJson("/graphql", init),
    });
    const isWrite = /\bmutation\b/.test(query);
    try {
      const { data } = await repeatIfSafe(!isWrite, () => client.rawRequest(query, { ...variables }));
      this.hasWritten ||= isWrite;
      return this.validate(schema, data, "/graphql");
    } catch (error) {
      if (!(error instanceof ClientError)) throw this.explainNetworkError(error);
      const reasons = error.response.errors?.map(({ message }) => message).join("\n");
      throw new PerchError("phoenix-failed", `Phoenix refused the query: ${reasons ?? "it sent no data"}`);
    }
  }

  async rest<Data>(schema: z.ZodType<Data>, path: string, options: RestOptions = {}): Promise<Data> {
    const { method = "GET", query = {}, body } = options;
    const search = new URLSearchParams(
      Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, String(item)])),
    );
    const read = async (): Promise<string> => {
      const response = await this.sendForJson(search.size > 0 ? `${path}?${search}` : path, {
        method,
        ...(body !== undefined && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) }),
      });
      return response.text();
    };
    const text = await repeatIfSafe(method === "GET", read).catch((error: unknown) => {
      throw this.explainNetworkError(error);
    });
    // GraphQL refuses with 200 too.
    this.hasWritten ||= method !== "GET" && path !== "/graphql";
    return this.validate(schema, text ? JSON.parse(text) : undefined, path);
  }

  /** Phoenix answers unknown paths, and proxies answer anything, with 200 and HTML. */
  private async sendForJson(path: string, init?: RequestInit): Promise<Response> {
    const response = await this.send(path, init);
    const type = response.headers.get("content-type") ?? "no content type";
    if (response.status === 204 || type.includes("json")) return response;
    await response.body?.cancel();
    throw new PerchError(
      "phoenix-failed",
      `${this.baseUrl}${path} answered with ${type}, not JSON. A proxy or sign-in page may be in the way: ` +
        `open ${this.baseUrl} and check the address.`,
    );
  }

  private validate<Data>(schema: z.ZodType<Data>, data: unknown, path: string): Data {
    const result = schema.safeParse(data);
    if (result.success) return result.data;
    const issues = z.prettifyError(result.error).slice(0, ERROR_EXCERPT_LENGTH);
    throw new PerchError("phoenix-failed", `Phoenix sent an unexpected reply to ${path}:\n${issues}`);
  }

  private explainNetworkError(error: unknown): unknown {
    const isExplained = error instanceof PerchError && error.kind !== "unexpected";
    if (isExplained || (error instanceof Error && error.name === "AbortError")) return error;
    return new PerchError("phoenix-unreachable", unreachable(this.baseUrl, "did not answer"), { cause: error });
  }
}
