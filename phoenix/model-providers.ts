const PROVIDER_OF_SDK: Record<string, string> = { AWS_BEDROCK: "AWS", GOOGLE_GENAI: "GOOGLE" };

/** The built-in provider whose API a custom provider speaks. */
export function providerOfSdk(sdk: string): string {
  return PROVIDER_OF_SDK[sdk] ?? sdk;
}
