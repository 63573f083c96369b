import { baseUrlFor } from "./base-url";
import type { Credentials, ModelChoice, ProviderId } from "./models";

/** The MCP server of the Phoenix docs. */
export const DOCS_URL = "https://arizeai-433a7140.mintlify.app/mcp";

export interface CredentialField {
  name: keyof Credentials;
  label: string;
  secret: boolean;
  required: boolean;
  placeholder: string;
}

export interface ProviderInfo {
  label: string;
  fields: readonly CredentialField[];
  /** The names to offer, the default first. Any other name is accepted. */
  models: readonly string[];
  /** Where to get a key. */
  keyUrl?: string;
}

function secret(name: keyof Credentials, label: string, placeholder = ""): CredentialField {
  return { name, label, secret: true, required: false, placeholder };
}

function plain(name: keyof Credentials, label: string, placeholder: string): CredentialField {
  return { name, label, secret: false, required: false, placeholder };
}

function required(field: CredentialField): CredentialField {
  return { ...field, required: true };
}

const GPT_MODELS = ["gpt-5.5", "gpt-5.4", "gpt-5.4-mini"];

export const PROVIDERS: Readonly<Record<ProviderId, ProviderInfo>> = {
  anthropic: {
    label: "Anthropic",
    fields: [
      required(secret("apiKey", "API key", "sk-ant-…")),
      plain("baseUrl", "Base URL", "https://api.anthropic.com"),
    ],
    models: ["claude-opus-5", "claude-opus-4-8", "claude-opus-4-6", "claude-sonnet-4-6"],
    keyUrl: "https://console.anthropic.com/settings/keys",
  },
  openai: {
    label: "OpenAI",
    fields: [required(secret("apiKey", "API key", "sk-…")), plain("baseUrl", "Base URL", "https://api.openai.com/v1")],
    models: GPT_MODELS,
    keyUrl: "https://platform.openai.com/api-keys",
  },
  azure: {
    label: "Azure OpenAI",
    fields: [
      required(plain("baseUrl", "Endpoint", "https://my-resource.openai.azure.com")),
      required(secret("apiKey", "API key")),
    ],
    models: GPT_MODELS,
    keyUrl: "https://ai.azure.com",
  },
  google: {
    label: "Google",
    fields: [
      required(secret("apiKey", "API key", "AIza…")),
      plain("baseUrl", "Base URL", "https://generativelanguage.googleapis.com"),
    ],
    models: ["gemini-3.7-flash", "gemini-3.1-pro-preview"],
    keyUrl: "https://aistudio.google.com/apikey",
  },
  bedrock: {
    label: "Amazon Bedrock",
    fields: [
      plain("region", "Region", "us-east-1"),
      secret("apiKey", "API key", "Or use access keys"),
      plain("accessKeyId", "Access key ID", "AKIA…"),
      secret("secretAccessKey", "Secret access key"),
      secret("sessionToken", "Session token"),
      plain("baseUrl", "Base URL", "https://bedrock-runtime.us-east-1.amazonaws.com"),
    ],
    models: ["us.anthropic.claude-opus-5", "us.anthropic.claude-opus-4-8", "us.anthropic.claude-opus-4-6-v1"],
    keyUrl: "https://console.aws.amazon.com/bedrock/home#/api-keys",
  },
  "openai-compatible": {
    label: "OpenAI-compatible",
    fields: [required(plain("baseUrl", "Base URL", "https://example.com/v1")), secret("apiKey", "API key")],
    models: [],
  },
  ollama: { label: "Ollama", fields: [plain("baseUrl", "Address", "http://localhost:11434")], models: [] },
  lmstudio: {
    label: "LM Studio",
    fields: [plain("baseUrl", "Address", "http://localhost:1234"), secret("apiKey", "API token")],
    models: [],
  },
  phoenix: { label: "Phoenix", fields: [], models: [] },
};

/** What a provider still needs before it can be called, in words; `undefined` if nothing. */
export function missingCredentials(provider: ProviderId, credentials: Credentials): string | undefined {
  const has = (name: keyof Credentials): boolean => Boolean(credentials[name]?.trim());
  if (provider === "bedrock") {
    return has("apiKey") || (has("accessKeyId") && has("secretAccessKey")) ? undefined : "API key or access keys";
  }
  return PROVIDERS[provider].fields.find((field) => field.required && !has(field.name))?.label;
}

/** The origins that a provider will be contacted at: none while its address is missing or mistyped. */
export function originsFor(provider: ProviderId, credentials: Credentials): string[] {
  try {
    return provider === "phoenix" ? [] : [new URL(baseUrlFor(provider, credentials)).origin];
  } catch {
    return [];
  }
}

export function supportsWebSearch(model: ModelChoice | undefined): boolean {
  // Gemini takes its search beside function tools only from version 3 on.
  if (model?.provider === "google") return !/gemini-[12]/.test(model.name);
  return model?.provider === "anthropic" || model?.provider === "openai" || model?.provider === "azure";
}
