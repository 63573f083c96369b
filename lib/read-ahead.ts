const MAX_AHEAD_CHARACTERS = 256_000;

/** Reads a stream a little ahead, and gives all that has come as one text, so that many small chunks cost one message. */
export class ReadAhead {
  readonly #reader: ReadableStreamDefaultReader<string>;
  #text = "";
  /** The read that is under way. Once the stream has ended or failed, its last. */
  #next: Promise<void> | undefined;

  constructor(stream: ReadableStream<string>) {
    this.#reader = stream.getReader();
    this.#fill();
  }

  /** `null` at the end. A failure comes after the text before it. */
  async read(): Promise<string | null> {
    if (!this.#text) await this.#next;
    const text = this.#text;
    this.#text = "";
    this.#fill();
    return text || null;
  }

  cancel(): Promise<void> {
    return this.#reader.cancel();
  }

  #fill(): void {
    if (this.#next || this.#text.length >= MAX_AHEAD_CHARACTERS) return;
    this.#next = this.#reader.read().then(({ done, value }) => {
      if (done) return;
      this.#text += value;
      this.#next = undefined;
      this.#fill();
      return value ? undefined : this.#next;
    });
    // It is `read` that reports a failure.
    this.#next.catch(() => {});
  }
}
