import { sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import type { PromptContent, PromptModel } from "@/changes/prompts/content";
import { refuse } from "@/changes/refuse";
import { asText } from "@/lib/text";
import { formatCount } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { findPrice } from "@/phoenix/prices";

/** Calls of one model. The tokens are those of an average call. */
export interface Load {
  model: PromptModel;
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

const CHARACTERS_PER_TOKEN = 4;

/** A short answer, or a label with its explanation. */
export const TYPICAL_REPLY_TOKENS = 150;

export function tokensOf(value: unknown): number {
  return asText(value).length / CHARACTERS_PER_TOKEN;
}

/** `valueTokens` is what the variables add to the prompt. */
export function loadOf(
  { model, messages, tools, responseFormat }: PromptContent,
  calls: number,
  valueTokens: number,
  outputTokens = TYPICAL_REPLY_TOKENS,
): Load {
  return { model, calls, inputTokens: tokensOf([messages, tools, responseFormat]) + valueTokens, outputTokens };
}

const roughly = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

function dollars(amount: number): string {
  if (amount < 0.01) return "under $0.01";
  return `about $${amount < 10 ? amount.toFixed(2) : roughly.format(amount)}`;
}

/** Such as `40 model calls, about 12,000 tokens, about $0.02`. */
export async function describeCost(phoenix: PhoenixClient, loads: Load[]): Promise<string> {
  const names = uniq(loads.map(({ model }) => model.modelName));
  const prices = new Map(await Promise.all(names.map(async (name) => [name, await findPrice(phoenix, name)] as const)));
  const unpriced = names.filter((name) => !prices.get(name));
  const calls = sumBy(loads, (load) => load.calls);
  const tokens = sumBy(loads, (load) => load.calls * (load.inputTokens + load.outputTokens));
  const cost = sumBy(loads, (load) => {
    const { input = 0, output = 0 } = prices.get(load.model.modelName) ?? {};
    return load.calls * (load.inputTokens * input + load.outputTokens * output);
  });
  const size = `${formatCount(calls)} model call${calls === 1 ? "" : "s"}, about ${roughly.format(tokens)} tokens`;
  if (unpriced.length === 0) return `${size}, ${dollars(cost)}. Long replies or reasoning cost more.`;
  const known = unpriced.length < names.length ? `; the rest costs ${dollars(cost)}` : "";
  return `${size}. Phoenix has no price for ${unpriced.join(" or ")}${known}.`;
}

/** A key that was typed into the playground stays in the browser, so calls that Perch starts cannot use it. */
export async function checkKeys(phoenix: PhoenixClient, loads: Load[]): Promise<void> {
  const { providers } = await phoenix.graphql(
    z.object({ providers: z.array(z.object({ key: z.string(), name: z.string(), credentialsSet: z.boolean() })) }),
    "{ providers: modelProviders { key name credentialsSet } }",
  );
  const needed = loads.filter(({ model }) => !model.customProvider).map(({ model }) => model.modelProvider);
  // AWS and Azure also sign in as the machine, which Phoenix does not report.
  const keyless = providers.find(
    ({ key, credentialsSet }) => needed.includes(key) && !credentialsSet && !/^(AWS|AZURE)/.test(key),
  );
  if (keyless) {
    refuse(
      `Phoenix's server has no key for ${keyless.name}. An admin can add one under Settings, AI Providers. ` +
        "Or pick another provider, or run it in the playground, which can use a key kept in the browser.",
    );
  }
}
