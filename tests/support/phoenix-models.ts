import { z } from "zod";
import type { ModelChoice } from "@/agent/models";
import { phoenix, uniqueName } from "./phoenix";

const CLIENT_CONFIGS = {
  chat: (url: string) => openai(url, "CHAT_COMPLETIONS"),
  responses: (url: string) => openai(url, "RESPONSES"),
  google: (baseUrl: string) => ({
    googleGenai: {
      googleGenaiAuthenticationMethod: { apiKey: "lent-key" },
      googleGenaiClientKwargs: { httpOptions: { baseUrl } },
    },
  }),
  anthropic: (baseUrl: string) => ({
    anthropic: { anthropicAuthenticationMethod: { apiKey: "lent-key" }, anthropicClientKwargs: { baseUrl } },
  }),
};

function openai(url: string, openaiApiType: string): object {
  const openaiClientKwargs = { baseUrl: `${url}/v1` };
  return { openai: { openaiAuthenticationMethod: { apiKey: "lent-key" }, openaiClientKwargs, openaiApiType } };
}

/** Gives Phoenix a custom provider at `url`, a scripted model's origin. */
export async function lendModel(url: string, api: keyof typeof CLIENT_CONFIGS = "chat") {
  const name = uniqueName("provider");
  const { created } = await phoenix.graphql(
    z.any(),
    `mutation ($input: CreateGenerativeModelCustomProviderMutationInput!) {
      created: createGenerativeModelCustomProvider(input: $input) { provider { id } }
    }`,
    { input: { name, provider: "scripted", clientConfig: CLIENT_CONFIGS[api](url) } },
  );
  const { id } = created.provider;
  const remove = () =>
    phoenix.graphql(z.any(), "mutation ($id: ID!) { deleteGenerativeModelCustomProvider(input: { id: $id }) { id } }", {
      id,
    });
  return { id, name, remove, choice: { provider: "phoenix", name: `custom:${id}:scripted` } satisfies ModelChoice };
}

/** How many spans of the playground project hold this text in their input. */
export async function recordsOf(text: string): Promise<number> {
  const spans = await phoenix.rest(z.any(), "/v1/projects/playground/spans", { query: { limit: 1000 } });
  return spans.data.filter((span: unknown) => JSON.stringify(span).includes(text)).length;
}
