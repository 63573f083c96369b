import { createAzure } from "@ai-sdk/azure";
import type { Tool } from "ai";
import { overResponsesApi } from "./openai";
import type { ConnectedModel, ModelTarget } from "./provider";

export function connectAzure(target: ModelTarget): ConnectedModel {
  const azure = createAzure({ baseURL: target.baseUrl, apiKey: target.credentials.apiKey });
  return overResponsesApi(azure.responses(target.name), azure.tools.webSearch() as Tool, target);
}
