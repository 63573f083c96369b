import { findNamed, type Named } from "@/phoenix/nodes";
import { type CommandContext, UsageError } from "./command";

/** The dataset of that name or id, or else the page's. A name with spaces and no quotes arrives as several words. */
export function chooseDataset(
  { phoenix, page }: CommandContext,
  [given, extra]: readonly (string | undefined)[],
): Promise<Named> {
  if (extra !== undefined)
    throw new UsageError(`"${extra}" is one argument too many. Put the dataset's name in quotes.`);
  const wanted = given ?? page?.objects.find(({ type }) => type === "dataset")?.id;
  if (!wanted) throw new UsageError("name a dataset, since the page shows none.");
  return findNamed(phoenix, "dataset", wanted);
}
