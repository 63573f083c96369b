import { useEffect, useMemo } from "react";
import { create } from "zustand";
import { type Chip, chipsOf, withoutChips } from "@/page/chips";
import type { PageContext } from "@/page/context";

export interface PageChips {
  /** The page without what the user removed. */
  context: PageContext | undefined;
  chips: Chip[];
  removedCount: number;
  remove(key: string): void;
  restore(): void;
}

/** Outside the component, so that a switch of chat does not bring a chip back. */
const useRemoved = create<{ keys: string[] }>(() => ({ keys: [] }));
const setRemoved = (keys: string[]): void => useRemoved.setState({ keys });

/** A chip stays removed for as long as the page has it. */
export function usePageChips(page: PageContext | undefined): PageChips {
  const removed = useRemoved(({ keys }) => keys);
  const onPage = page ? chipsOf(page) : [];
  const stillOnPage = removed.filter((key) => onPage.some((chip) => chip.key === key));
  useEffect(() => {
    if (page && stillOnPage.length < removed.length) setRemoved(stillOnPage);
  });

  return {
    context: useMemo(() => page && withoutChips(page, new Set(removed)), [page, removed]),
    chips: onPage.filter(({ key }) => !removed.includes(key)),
    removedCount: stillOnPage.length,
    remove: (key) => setRemoved([...removed, key]),
    restore: () => setRemoved([]),
  };
}
