import { z } from "zod";
import { PerchError, toProblem } from "@/lib/problem";
import { PhoenixClient, type PhoenixConnection } from "@/phoenix/client";
import { PhoenixStatusError, unreachable } from "@/phoenix/errors";

const OLDEST_PHOENIX = "20.3.0";
const TIMEOUT_SECONDS = 15;
const VERSION = /^\d+\.\d+\.\d+/;
const SET_ENDPOINT = "Give its address, with any root path, in --endpoint or PHOENIX_ENDPOINT.";

async function ask(phoenix: PhoenixClient): Promise<void> {
  const text = await (await phoenix.send("/arize_phoenix_version")).text();
  const version = VERSION.exec(text)?.[0];
  if (!version) throw new PerchError("not-found", `${phoenix.baseUrl} is not a Phoenix. ${SET_ENDPOINT}`);
  if (version.localeCompare(OLDEST_PHOENIX, "en", { numeric: true }) < 0) {
    const message = `Phoenix at ${phoenix.baseUrl} is version ${version}, and Perch needs ${OLDEST_PHOENIX} or later. Upgrade it.`;
    throw new PerchError("phoenix-failed", message);
  }
  // The version is public, so only this tries the key.
  await phoenix.graphql(z.unknown(), "{ __typename }");
}

function explainStatus({ status }: PhoenixStatusError, baseUrl: string, hasKey: boolean): PerchError {
  if (status === 401 || status === 403) {
    const cause = hasKey ? "did not accept the API key" : "needs an API key";
    const message = `Phoenix at ${baseUrl} ${cause}. Make one in its settings, and give it in PHOENIX_API_KEY or --api-key.`;
    return new PerchError("phoenix-signed-out", message);
  }
  return status >= 500
    ? new PerchError("phoenix-unreachable", unreachable(baseUrl, `is unavailable (HTTP ${status})`))
    : new PerchError("not-found", `${baseUrl} is not a Phoenix (HTTP ${status}). ${SET_ENDPOINT}`);
}

/** Rejects with one line if the address, the key or the version is wrong. */
export async function checkPhoenix(connection: PhoenixConnection, hasKey: boolean): Promise<void> {
  const { baseUrl } = connection;
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    await ask(new PhoenixClient(connection, timeout));
  } catch (error) {
    if (error instanceof PhoenixStatusError) throw explainStatus(error, baseUrl, hasKey);
    if (!timeout.aborted && !["phoenix-unreachable", "disconnected"].includes(toProblem(error).kind)) throw error;
    throw new PerchError("phoenix-unreachable", `No Phoenix answers at ${baseUrl}. Is it running? ${SET_ENDPOINT}`);
  }
}
