import type { Governance } from "@/chat/governed-host";
import { LastGood } from "@/lib/last-good";
import { askServerPolicy, type Feature } from "@/lib/policy";
import { PerchError } from "@/lib/problem";
import { mergePolicies, NO_RULES, type Rules, whyForbidden } from "@/lib/rules";
import { type AssistantState, readAssistantState, whyOffOn } from "@/phoenix/assistant";
import type { PhoenixConnection } from "@/phoenix/client";
import type { CliOptions } from "./options";

const FLAGS: [Feature, keyof CliOptions, string][] = [
  ["bypass", "bypassEdits", "--bypass-edits"],
  ["webAccess", "enableWebAccess", "--enable-web-access"],
  ["subagents", "enableSubagents", "--enable-subagents"],
  ["recording", "ingestTraces", "--ingest-traces"],
  ["recording", "exportRemoteTraces", "--export-remote-traces"],
  ["export", "exportRemoteTraces", "--export-remote-traces"],
];

/** In a terminal, the policy is that of the team server, if there is one. */
export function terminalGovernance(options: CliOptions, phoenix: PhoenixConnection): Governance {
  const rules = new LastGood<Rules>();
  const states = new LastGood<AssistantState>();
  const askServer = async (): Promise<Rules> => {
    const server = (await import("./team-server")).teamServerOf(options);
    return mergePolicies([await askServerPolicy(server)]);
  };
  return {
    rules: async () => (options.server ? rules.read(options.server, askServer) : NO_RULES),
    async whyOffOn(baseUrl) {
      const state = await states.read(baseUrl, () => readAssistantState(phoenix));
      const why = whyOffOn(baseUrl, state, options.turnOn ?? false);
      return why && state.isAdmin ? `${why} Add --turn-on to use it all the same.` : why;
    },
  };
}

/** A script that counts on a forbidden flag learns so before it has spent anything. */
export function checkFlags(options: CliOptions, rules: Rules): void {
  for (const [feature, option, flag] of FLAGS) {
    const why = options[option] && whyForbidden(rules, feature);
    if (why) throw new PerchError("forbidden", `${why} Leave out ${flag}.`);
  }
}
