import { create } from "zustand";

/** An edit under way. `texts` holds what was typed, by the JSON of its path in the payload. */
export interface Draft {
  payload: unknown;
  texts: Record<string, string>;
  asJson: boolean;
}

interface CardState {
  /** The user has opened the details of a decided change. */
  expanded?: boolean;
  /** Set while the user writes why they reject it. */
  reason?: string;
  draft?: Draft;
}

const UNTOUCHED: CardState = {};

/** Outside the cards, which are unmounted as they scroll out of sight. */
const useCards = create<Record<string, CardState>>(() => ({}));

export function useCardState(id: string): [CardState, (change: CardState) => void] {
  return [
    useCards((cards) => cards[id] ?? UNTOUCHED),
    (change) => useCards.setState((cards) => ({ [id]: { ...cards[id], ...change } })),
  ];
}
