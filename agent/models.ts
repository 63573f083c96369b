import { z } from "zod";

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

export const modelChoiceSchema = z.object({
  provider: z.enum(PROVIDER_IDS),
  name: z.string().min(1),
  /** The context window, where the user has stated it. */
  contextTokens: z.number().int().positive().optional(),
});

/** What it takes to reach a provider. Each provider reads the fields that it needs. */
export const credentialsSchema = z.object({
  apiKey: z.string().optional(),
  baseUrl: z.string().optional(),
  region: z.string().optional(),
  accessKeyId: z.string().optional(),
  secretAccessKey: z.string().optional(),
  sessionToken: z.string().optional(),
});

export type ProviderId = (typeof PROVIDER_IDS)[number];
export type ModelChoice = z.infer<typeof modelChoiceSchema>;
export type Credentials = z.infer<typeof credentialsSchema>;

const DEFAULT_CONTEXT_TOKENS = 128_000;

export function contextTokensOf(model: ModelChoice | undefined): number {
  return model?.contextTokens ?? DEFAULT_CONTEXT_TOKENS;
}
