import { createHash } from "node:crypto";

/** Random values that are the same for the same seed. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed: string) {}

  hex = (bytes: number): string => this.roll().toString("hex", 0, bytes);

  /** A whole number, both ends included. */
  between(low: number, high: number): number {
    return low + (this.roll().readUInt32BE() % (high - low + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  private roll(): Buffer {
    return createHash("sha256")
      .update(`${this.seed}:${this.rolls++}`)
      .digest();
  }
}
