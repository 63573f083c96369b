import { type RefCallback, useCallback } from "react";
import { create } from "zustand";
import { useView } from "@/components/app/view-state";

/** The waiting cards that are scrolled into their list's view, with their changes' ids. */
const useCards = create<{ cards: Map<Element, string> }>(() => ({ cards: new Map() }));

/** A sliver at the edge of the list does not count. */
const EDGE = "-32px 0px";

/** A ref for the card of a waiting change. */
export function useSightRef(id: string | undefined): RefCallback<HTMLElement> {
  // The chat keeps its layout while hidden, which no observer reports.
  const shown = useView(({ tab, switching }) => !switching && tab);
  return useCallback(
    (card) => {
      if (!card || !id || !shown) return;
      const mark = (isInView = false): void => {
        const cards = new Map(useCards.getState().cards);
        if (isInView && card.checkVisibility({ visibilityProperty: true })) cards.set(card, id);
        else cards.delete(card);
        useCards.setState({ cards });
      };
      const observer = new IntersectionObserver((entries) => mark(entries.at(-1)?.isIntersecting), {
        root: card.closest("[role=log]"),
        rootMargin: EDGE,
      });
      observer.observe(card);
      return () => {
        observer.disconnect();
        mark();
      };
    },
    [id, shown],
  );
}

export function useIdsInView(): string[] {
  return [...useCards(({ cards }) => cards).values()];
}
