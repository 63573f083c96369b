import { sortBy } from "es-toolkit";
import { z } from "zod";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { type Named, namedSchema } from "@/phoenix/nodes";

const QUERY = `{ backends: sandboxBackends { backendType status hostingType }
  providers: sandboxProviders { backendType enabled configs { id name language enabled } } }`;

const replySchema = z.object({
  backends: z.array(z.object({ backendType: z.string(), status: z.string(), hostingType: z.string() })),
  providers: z.array(
    z.object({
      backendType: z.string(),
      enabled: z.boolean(),
      configs: z.array(namedSchema.extend({ language: z.string(), enabled: z.boolean() })),
    }),
  ),
});

/** The sandbox of that name or id. Unasked, one on Phoenix's own machine, since a hosted one sends the data away. */
export async function chooseSandbox(phoenix: PhoenixClient, language: string, wanted?: string): Promise<Named> {
  const { backends, providers } = await phoenix.graphql(replySchema, QUERY);
  const usable = providers.flatMap(({ backendType, enabled, configs }) => {
    const backend = backends.find((candidate) => candidate.backendType === backendType);
    if (!enabled || backend?.status !== "AVAILABLE") return [];
    return configs
      .filter((config) => config.enabled && config.language === language)
      .map(({ id, name }) => ({ id, name, isLocal: backend.hostingType === "LOCAL" }));
  });
  const found = sortBy(usable, ["name"]).find(({ id, name, isLocal }) =>
    wanted ? [id, name].includes(wanted) : isLocal,
  );
  if (found) return { id: found.id, name: found.name };
  const problem = `This Phoenix has no working ${wanted ? `sandbox "${wanted}"` : "local sandbox"} for ${language.toLowerCase()}.`;
  return refuse(
    usable.length > 0
      ? `${problem} Set "sandbox" to one of: ${usable.map(({ name }) => name).join(", ")}.`
      : `${problem} An admin can set one up under Settings, Sandboxes. Built-in evaluators and judges need none.`,
  );
}
