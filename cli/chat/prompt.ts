import type { Key } from "./keyboard";

/** Something that takes the composer's place until it is answered. */
export interface Prompt {
  lines(width: number): string[];
  press(key: Key): void;
  /** The user's answer to the one before brought it up, so it has the keys at once. */
  followsOn?: boolean;
}
