const MAX_AHEAD_CHARACTERS = 256_000;

export interface Piece {
  text: string;
  isLast: boolean;
}

/** Reads a stream a little ahead, and gives all that has come as one text, so that many small chunks cost one message. */
export class ReadAhead {
  readonly #reader: ReadableStreamDefaultReader<string>;
  #text = "";
  #hasEnded = false;
  /** The read that is under way. Once the stream has ended or failed, its last. */
  #next: Promise<void> | undefined;

  constructor(stream: ReadableStream<string>) {
    this.#reader = stream.getReader();
    this.#fill();
  }

  /** The last text says that it is the last, which saves a message. A failure comes after the text before it. */
  async read(): Promise<Piece> {
    if (!this.#text) await this.#next;
    const text = this.#text;
    this.#text = "";
    this.#fill();
    return { text, isLast: this.#hasEnded };
  }

  cancel(): Promise<void> {
    return this.#reader.cancel();
  }

  #fill(): void {
    if (this.#next || this.#text.length >= MAX_AHEAD_CHARACTERS) return;
    this.#next = this.#reader.read().then(({ done, value }) => {
      this.#hasEnded = done;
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
