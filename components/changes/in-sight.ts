import { type RefCallback, useCallback } from "react";
import { create } from "zustand";

/** The waiting cards that are scrolled into their list's view, with their changes' ids. */
const useCards = create<{ cards: Map<Element, string> }>(() => ({ cards: new Map() }));

/** A sliver at the edge of the list does not count. */
const EDGE = "-32px 0px";

/** A ref for the card of a waiting change. */
export function useSightRef(id: string | undefined): RefCallback<HTMLElement> {
  return useCallback(
    (card) => {
      if (!card || !id) return;
      const mark = (isInView = false): void => {
        const cards = new Map(useCards.getState().cards);
        if (isInView) cards.set(card, id);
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
    [id],
  );
}

export function useIdsInView(): string[] {
  return [...useCards(({ cards }) => cards).values()];
}
