import type { Governance } from "@/chat/governed-host";
import type { Settings } from "@/extension/settings";
import { type AssistantState, readAssistantState, whyOffOn } from "@/phoenix/assistant";
import type { PhoenixConnection } from "@/phoenix/client";
import { remembered } from "./remembered";
import { readRules } from "./rules";

const states = remembered<AssistantState>("assistant");

export function knownAssistantState(phoenix: PhoenixConnection): Promise<AssistantState> {
  return states.read(phoenix.baseUrl, () => readAssistantState(phoenix));
}

export function renewAssistantState(phoenix: PhoenixConnection): Promise<AssistantState> {
  return states.renew(phoenix.baseUrl, () => readAssistantState(phoenix));
}

/** What the hub's engine goes by. */
export function browserGovernance(
  connect: (baseUrl: string) => PhoenixConnection,
  readSettings: () => Promise<Settings>,
): Governance {
  return {
    rules: async () => readRules(await readSettings()),
    async whyOffOn(baseUrl) {
      const state = await knownAssistantState(connect(baseUrl));
      const isTurnedOn = state.isDisabled && (await readSettings()).phoenixesTurnedOn.includes(baseUrl);
      return whyOffOn(baseUrl, state, isTurnedOn);
    },
  };
}
