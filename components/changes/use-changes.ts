import { useEffect } from "react";
import { create } from "zustand";
import type { Change } from "@/changes/change";
import { reportError } from "@/components/ui/toast";
import { engine, watchTopic } from "@/extension/hub/view-link";
import { toProblem } from "@/lib/problem";

const useMirror = create<{ phoenix?: string; changes?: Change[] }>(() => ({}));
let isReading = false;
let isBehind = false;

/** However many steps a change takes meanwhile, one read is under way and at most one follows it. */
async function refresh(): Promise<void> {
  isBehind = true;
  if (isReading) return;
  isReading = true;
  while (isBehind) {
    isBehind = false;
    const { phoenix = "" } = useMirror.getState();
    try {
      const changes = await engine.listChanges({ phoenix });
      if (phoenix === useMirror.getState().phoenix) useMirror.setState({ changes });
    } catch (error) {
      // The link asks for another read once it is back.
      if (toProblem(error).kind !== "disconnected") reportError(error);
    }
  }
  isReading = false;
}

function follow(phoenix: string): void {
  const followed = useMirror.getState().phoenix;
  if (followed === phoenix) return;
  if (followed === undefined) watchTopic("changes", refresh);
  useMirror.setState({ phoenix, changes: undefined });
  void refresh();
}

/** Every change on the Phoenix in view, newest first. Undefined until they have been read. */
export function useChanges(phoenix: string): Change[] | undefined {
  useEffect(() => follow(phoenix), [phoenix]);
  return useMirror((mirror) => (mirror.phoenix === phoenix ? mirror.changes : undefined));
}
