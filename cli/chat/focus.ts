import type { Prompt } from "./prompt";

/** Longer than the gap between two keys of someone who is typing. */
const QUIET_MS = 500;

/**
 * A turn's question or card appears whenever it does, and the user may be typing. It gets the keys only once it has
 * been on the screen for a quiet moment, with no message half written. Until then they go to the composer.
 */
export class Focus {
  #waiting: Prompt | undefined;
  #granted: Prompt | undefined;
  #cancel = (): void => {};

  constructor(private readonly onGranted: () => void) {}

  has(prompt: Prompt | undefined): prompt is Prompt {
    return prompt !== undefined && (prompt.followsOn === true || prompt === this.#granted);
  }

  /** After each frame: the prompt that it showed as waiting, if the composer is empty. */
  offer(prompt: Prompt | undefined): void {
    if (prompt === this.#waiting) return;
    this.#cancel();
    this.#waiting = prompt;
    if (!prompt) return;
    // The second wait lets keys be read that arrived while the process was busy.
    const timer = setTimeout(() => {
      const immediate = setImmediate(() => {
        this.#granted = prompt;
        this.onGranted();
      });
      this.#cancel = () => clearImmediate(immediate);
    }, QUIET_MS);
    this.#cancel = () => clearTimeout(timer);
  }

  /** A key went to the composer: the quiet starts again with the next frame. */
  interrupt(): void {
    this.offer(undefined);
  }
}
