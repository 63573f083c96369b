import { union, unionBy } from "es-toolkit";
import { checkAllowed, forbiddenTools, restrictRequest } from "@/agent/policy";
import type { BackendRequest } from "@/agent/protocol";
import { unlessAborted } from "@/lib/abort";
import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import { NO_RULES, type Rules } from "@/lib/rules";
import type { Shell } from "@/shell/types";
import type { Skill } from "@/skills/skill";
import type { EngineHost } from "./host";
import { allowedTracing } from "./tracing/preferences";

export interface Governance {
  rules(): Promise<Rules>;
  /** Why Perch is off on this Phoenix, if it is. Not asked of one that the rules allow. */
  whyOffOn(baseUrl: string): Promise<string | undefined>;
}

export async function rulesOf(host: EngineHost): Promise<Rules> {
  return (await host.rules?.()) ?? NO_RULES;
}

/** Resolves with the rules, unless Perch is off, everywhere or on this Phoenix. */
export async function checkOn(governance: Governance, phoenix: string | undefined): Promise<Rules> {
  const rules = await governance.rules();
  const isInQuestion = phoenix && !rules.allowedPhoenixes.includes(phoenix);
  const why = rules.off?.message ?? (isInQuestion && (await governance.whyOffOn(phoenix)));
  if (why) throw new PerchError("forbidden", why);
  return rules;
}

export function governBackend(backend: Fetch, governance: Governance): Fetch {
  return async (url, init) => {
    const request: BackendRequest = JSON.parse(String(init?.body));
    const checking = checkOn(governance, request.phoenix);
    const rules = await (init?.signal ? unlessAborted(checking, init.signal) : checking);
    return backend(url, { ...init, body: JSON.stringify(restrictRequest(request, rules)) });
  };
}

export function governShell(shell: Shell, governance: Governance): Shell {
  return {
    async run(request) {
      const rules = await governance.rules();
      checkAllowed(rules, "shell");
      return shell.run(rules.forbidden.mcpServers ? { ...request, mcpServers: [] } : request);
    },
    close: () => shell.close(),
  };
}

export function withTeamSkills(skills: readonly Skill[], rules: Rules): Skill[] {
  return unionBy<Skill, string>(rules.skills, skills, ({ name }) => name);
}

/** The host under the admin's rules. They are read at each request and script, so they hold in mid-turn too. */
export function governHost(host: EngineHost, governance: Governance): EngineHost {
  return {
    ...host,
    rules: governance.rules,
    backend: governBackend(host.backend, governance),
    openShell: () => governShell(host.openShell(), governance),
    async preferences() {
      const [own, rules] = await Promise.all([host.preferences(), governance.rules()]);
      return {
        ...own,
        tracing: allowedTracing(own.tracing, rules),
        toolsOff: union(own.toolsOff, forbiddenTools(rules)),
        skills: withTeamSkills(own.skills, rules),
      };
    },
  };
}
