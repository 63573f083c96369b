import { type ServerAddress, TeamServer } from "@/chat/remote/team-server";
import { readSettings, type Settings } from "@/extension/settings";
import { askServerPolicy, type PolicyReading } from "@/lib/policy";
import { toProblem } from "@/lib/problem";
import { mergePolicies, type Rules } from "@/lib/rules";
import { readBrowserPolicy } from "./browser-policy";
import { remembered } from "./remembered";

const TURNED_OFF: Rules["off"] = { by: "user", message: "You have turned Perch off in this browser." };

const serverPolicies = remembered<PolicyReading>("server policy");

const askServer = (server: ServerAddress): Promise<PolicyReading> => askServerPolicy(new TeamServer(server));

/** A server that is out of reach keeps its last policy in force. */
function readServerPolicy(server: ServerAddress): Promise<PolicyReading> {
  return serverPolicies
    .read(server.url, () => askServer(server))
    .catch((error: unknown) => ({ source: "server", fault: toProblem(error).message }));
}

export async function renewServerPolicy({ server }: Settings): Promise<void> {
  if (server) await serverPolicies.renew(server.url, () => askServer(server));
}

/** The policies of the browser and of the team server, with the user's own switch. */
export async function readRules(settings?: Settings): Promise<Rules> {
  const { server, enabled } = settings ?? (await readSettings());
  const rules = mergePolicies(await Promise.all([readBrowserPolicy(), ...(server ? [readServerPolicy(server)] : [])]));
  return { ...rules, off: rules.off ?? (enabled ? undefined : TURNED_OFF) };
}
