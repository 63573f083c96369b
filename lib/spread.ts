const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * At most `count` items, in order, one from each equal stretch. The place within a stretch keeps changing, so that
 * items which take turns, such as two models, are all drawn.
 */
export function spread<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  const edge = (stretch: number): number => Math.floor((stretch * items.length) / count);
  return Array.from({ length: count }, (_, stretch) => {
    const offset = ((stretch * GOLDEN_RATIO) % 1) * (edge(stretch + 1) - edge(stretch));
    return items[edge(stretch) + Math.floor(offset)] as Item;
  });
}
