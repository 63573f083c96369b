import { PerchError } from "@/lib/problem";

interface Named {
  name: string;
}

export function withoutNamed<Item extends Named>(list: readonly Item[], name: string | undefined): Item[] {
  return list.filter((item) => item.name !== name);
}

/** Adds `item`, in place of the one that had `formerName`. It never overwrites any other. */
export function putNamed<Item extends Named>(list: readonly Item[], item: Item, formerName?: string): Item[] {
  const others = withoutNamed(list, formerName);
  if (others.some(({ name }) => name === item.name)) {
    throw new PerchError("invalid", `You already have one named ${item.name}. Edit that one, or choose another name.`);
  }
  return [...others, item].sort((a, b) => a.name.localeCompare(b.name));
}
