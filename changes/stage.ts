import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { clip } from "@/lib/text";
import type { PhoenixClient } from "@/phoenix/client";
import type { Change, StoredChange } from "./change";
import type { ChangeContext, ChangeKind } from "./kind";

const ERROR_EXCERPT_LENGTH = 1_500;

export async function checkMayWrite(phoenix: PhoenixClient): Promise<void> {
  const schema = z.object({ viewer: z.object({ role: z.object({ name: z.string() }) }).nullable() });
  const { viewer } = await phoenix.graphql(schema, "{ viewer { role { name } } }");
  if (viewer?.role.name.toUpperCase() === "VIEWER") {
    throw new PerchError(
      "invalid",
      "Your role in this Phoenix is Viewer, which cannot write. An admin can make you a Member.",
    );
  }
}

/** The change's next revision: this payload against the live state. */
export async function previewChange(
  change: Change,
  payload: unknown,
  kind: ChangeKind,
  context: ChangeContext,
): Promise<StoredChange> {
  const parsed = kind.schema.safeParse(payload);
  if (!parsed.success) throw new PerchError("invalid", clip(z.prettifyError(parsed.error), ERROR_EXCERPT_LENGTH));
  const { plan, blocks, title, cost, ...preview } = await kind.preview(parsed.data, context);
  const irreversible = preview.irreversible ?? (kind.undo ? undefined : "This kind of change cannot be undone.");
  return {
    change: { ...change, title, cost, irreversible, revision: change.revision + 1 },
    body: { payload, blocks, plan },
  };
}
