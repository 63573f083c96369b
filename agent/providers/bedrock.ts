import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { regionOf } from "@/agent/base-url";
import { type ConnectedModel, MAX_OUTPUT_TOKENS, type ModelTarget } from "./provider";

/** Claude 4 and later. Bedrock refuses a cache point or an output limit that a model does not support. */
const RECENT_CLAUDE = /claude-[a-z]+-[4-9]/;

export function connectBedrock({ name, baseUrl, credentials }: ModelTarget): ConnectedModel {
  // An empty key, unlike none, keeps the SDK from taking one from the environment.
  const { apiKey = "", accessKeyId, secretAccessKey, sessionToken } = credentials;
  const region = regionOf(credentials);
  const model = createAmazonBedrock({ baseURL: baseUrl, region, apiKey, accessKeyId, secretAccessKey, sessionToken })(
    name,
  );
  if (!RECENT_CLAUDE.test(name)) return { model };
  return { model, maxOutputTokens: MAX_OUTPUT_TOKENS, cacheMark: { bedrock: { cachePoint: { type: "default" } } } };
}
