import { z } from "zod";
import { PROVIDER_IDS } from "@/lib/provider-ids";

export { PROVIDER_IDS };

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

export function secretsOf({ apiKey, secretAccessKey, sessionToken, accessKeyId }: Credentials): (string | undefined)[] {
  return [apiKey, secretAccessKey, sessionToken, accessKeyId];
}

const DEFAULT_CONTEXT_TOKENS = 128_000;

/** A local server's window is whatever it loaded the model with, which is far below what the model could take. */
export const LOCAL_CONTEXT_TOKENS = 16_000;

/** The most input that a model takes, first match first. Unanchored, since gateways and Bedrock add prefixes. */
const CONTEXT_TOKENS: readonly [RegExp, number][] = [
  [/claude-(opus|sonnet)-4[-.][6-9]|claude-[a-z]+-[5-9]/, 1_000_000],
  [/claude/, 200_000],
  [/gpt-.*chat/, 128_000],
  // These GPT-5 models keep 128,000 of their 400,000 tokens for output.
  [/gpt-5(?!\.[4-9])|gpt-5.*(mini|nano)/, 272_000],
  [/gpt-[5-9]|gpt-4\.1/, 872_000],
  [/\bo[34]\b/, 200_000],
  [/gemini-[2-9]/, 1_000_000],
];

export function contextTokensOf(model: ModelChoice | undefined): number {
  if (!model) return DEFAULT_CONTEXT_TOKENS;
  if (model.contextTokens) return model.contextTokens;
  if (model.provider === "ollama" || model.provider === "lmstudio") return LOCAL_CONTEXT_TOKENS;
  const name = model.name.toLowerCase();
  return CONTEXT_TOKENS.find(([pattern]) => pattern.test(name))?.[1] ?? DEFAULT_CONTEXT_TOKENS;
}
