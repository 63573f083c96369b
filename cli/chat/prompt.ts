import type { Key } from "./keyboard";

/** Something that takes the composer's place until it is answered. */
export interface Prompt {
  lines(width: number): string[];
  press(key: Key): void;
}
