export const PROVIDER_IDS = [
  "anthropic",
  "openai",
  "azure",
  "google",
  "bedrock",
  "openai-compatible",
  "ollama",
  "lmstudio",
  "phoenix",
] as const;
