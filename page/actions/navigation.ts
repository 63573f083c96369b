import { z } from "zod";
import { refuse } from "@/changes/refuse";
import { followRedirect } from "@/page/redirects";
import { type PageState, settled } from "@/page/remote-page";
import { contextFromUrl, pathInPhoenix } from "@/page/routes";
import { withTimeRangeOf } from "@/page/time-range";
import type { PhoenixClient } from "@/phoenix/client";
import { findProject } from "@/phoenix/listing/projects";
import { findNamed, nodeTypeOf, readNode } from "@/phoenix/nodes";
import { type ActionContext, defineAction } from "./action";

const idSchema = z.object({ id: z.string() });

export const hasRouter = ({ hooks }: PageState): boolean => hooks.includes("router");

/** Opens a path, and waits for what its actions need. A draft is left only if the user says so. */
export async function goTo(path: string, { page, phoenix, state, confirm }: ActionContext): Promise<PageState> {
  const target = new URL(phoenix.baseUrl + path);
  if (target.href === state.url) return state;
  const { unsaved } = state;
  if (unsaved && !(await confirm(`Opening another page discards ${unsaved}. Open it?`, "Discard and open", "Stay")))
    refuse(`The user chose to keep ${unsaved}, so the page stays.`);
  const discard = unsaved !== undefined;
  const { view } = contextFromUrl(phoenix.baseUrl, target.href);
  // The playground reads its address only when it mounts.
  if (view === "playground" && state.context.view === view) await page.call("navigate", { path: "/support", discard });
  await page.call("navigate", { path, discard });
  return settled(
    () => page.state(),
    ({ context }) => view !== "playground" || context.playground !== undefined,
  );
}

async function comparisonPath(phoenix: PhoenixClient, ids: string[]): Promise<string> {
  const stray = ids.find((id) => nodeTypeOf(id) !== "Experiment");
  if (stray !== undefined) refuse(`"${stray}" is not the id of an experiment. The experiments command lists them.`);
  const found = await Promise.all(
    ids.map((id) => readNode(phoenix, id, "dataset { id }", z.object({ dataset: idSchema }))),
  );
  const [datasetId, another] = new Set(found.map(({ dataset }) => dataset.id));
  if (another) refuse("Those experiments are of different datasets, so Phoenix cannot compare them.");
  return `/datasets/${datasetId}/compare?${new URLSearchParams(ids.map((id) => ["experimentId", id]))}`;
}

/** Phoenix's redirects take only the ids that an app gave. */
async function redirectPath(phoenix: PhoenixClient, list: string, id: string, ownId: string): Promise<string> {
  const node = nodeTypeOf(id) && (await readNode(phoenix, id, `id: ${ownId}`, idSchema));
  return `/redirects/${list}/${encodeURIComponent(node ? node.id : id)}`;
}

const PATHS: Record<string, (phoenix: PhoenixClient, key: string) => Promise<string>> = {
  project: async (phoenix, key) => `/projects/${(await findProject(phoenix, key)).id}`,
  trace: (phoenix, id) => redirectPath(phoenix, "traces", id, "traceId"),
  span: (phoenix, id) => redirectPath(phoenix, "spans", id, "spanId"),
  session: (phoenix, id) => redirectPath(phoenix, "sessions", id, "sessionId"),
  dataset: async (phoenix, key) => `/datasets/${(await findNamed(phoenix, "dataset", key)).id}/examples`,
  prompt: async (phoenix, key) => `/prompts/${(await findNamed(phoenix, "prompt", key)).id}`,
  experiment: (phoenix, id) => comparisonPath(phoenix, [id]),
  path: async ({ baseUrl }, path) => pathInPhoenix(baseUrl, path.startsWith("/") ? baseUrl + path : path),
};

const open = defineAction({
  usage: "{project|trace|span|session|dataset|prompt|experiment: name or id} or {path}, such as /playground",
  schema: z
    .partialRecord(z.enum(Object.keys(PATHS)), z.string().trim().min(1))
    .refine((input) => Object.keys(input).length === 1, `Give one of: ${Object.keys(PATHS).join(", ")}`),
  isOffered: hasRouter,
  async run(input, context) {
    const { phoenix, state } = context;
    const [type = "", key = ""] = Object.entries(input)[0] ?? [];
    const path = await PATHS[type]?.(phoenix, key);
    if (path === "/playground" && state.context.view === "playground") return "The playground is open already.";
    const url = await followRedirect(phoenix.baseUrl + path, phoenix);
    if (contextFromUrl(phoenix.baseUrl, url).view === "login") refuse("Signing in is the user's to do.");
    await goTo(pathInPhoenix(phoenix.baseUrl, withTimeRangeOf(state.url, url)), context);
    return undefined;
  },
});

const compare = defineAction({
  usage: "{experiments: [ids]}: shows them side by side, the first as the base",
  schema: z.strictObject({ experiments: z.array(z.string()).min(1).max(10) }),
  isOffered: hasRouter,
  async run({ experiments }, context) {
    await goTo(await comparisonPath(context.phoenix, experiments), context);
    return undefined;
  },
});

export const navigationActions = { open, compare };
