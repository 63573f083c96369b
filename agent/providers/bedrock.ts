import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { regionOf } from "@/agent/base-url";
import { type ConnectedModel, MAX_OUTPUT_TOKENS, type ModelTarget, RECENT_CLAUDE } from "./provider";

export function connectBedrock({ name, baseUrl, credentials }: ModelTarget): ConnectedModel {
  // An empty key, unlike none, keeps the SDK from taking one from the environment.
  const { apiKey = "", accessKeyId, secretAccessKey, sessionToken } = credentials;
  const region = regionOf(credentials);
  const model = createAmazonBedrock({ baseURL: baseUrl, region, apiKey, accessKeyId, secretAccessKey, sessionToken })(
    name,
  );
  // Bedrock refuses a cache point or an output limit that a model does not support.
  if (!RECENT_CLAUDE.test(name)) return { model };
  return { model, maxOutputTokens: MAX_OUTPUT_TOKENS, cacheMark: { bedrock: { cachePoint: { type: "default" } } } };
}
