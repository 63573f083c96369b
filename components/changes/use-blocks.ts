import { useCallback, useEffect } from "react";
import type { Change } from "@/changes/change";
import type { PreviewBlock } from "@/changes/preview";
import { type Loaded, useLoaded } from "@/components/setup/use-loaded";
import { engine } from "@/extension/hub/view-link";

const KEPT = 8;

/** So that a card which scrolls back into sight has its height at once. */
const recent = new Map<string, PreviewBlock[]>();

/** The blocks of exactly this revision, which is the one that Accept names. */
export function useBlocks({ id, revision }: Change, isWanted: boolean): Loaded<PreviewBlock[] | undefined> {
  const key = `${id} ${revision}`;
  const { value = recent.get(key), error } = useLoaded(
    useCallback(async () => {
      if (!isWanted || recent.has(key)) return recent.get(key);
      const { change, blocks } = await engine.readChange(id);
      return change.revision === revision ? blocks : undefined;
    }, [id, revision, key, isWanted]),
  );
  useEffect(() => {
    if (value) recent.set(key, value);
    for (const old of [...recent.keys()].slice(0, -KEPT)) recent.delete(old);
  }, [key, value]);
  return { value, error };
}
