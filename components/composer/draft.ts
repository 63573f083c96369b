import { debounce } from "es-toolkit";

const SAVE_DELAY_MS = 250;

/** The text in the box. It follows the engine's copy, except while this view has edits that the engine lacks. */
export class Draft {
  private unsaved = false;
  private sending = 0;
  /** Saves that the engine has neither confirmed nor sent back. What it sends meanwhile is older than the box. */
  private readonly saving = new Set<{ text: string }>();
  readonly saveSoon = debounce(() => void this.save(), SAVE_DELAY_MS);

  constructor(
    private text: string,
    private readonly show: (text: string) => void,
    private readonly store: (text: string) => Promise<void>,
  ) {}

  edit(text: string): void {
    this.set(text);
    this.unsaved = true;
    this.saveSoon();
  }

  append(text: string): void {
    if (text) this.edit(this.text + text);
  }

  follow(stored: string): void {
    if (stored === this.text) this.saving.clear();
    if (!this.unsaved && this.sending + this.saving.size === 0) this.set(stored);
  }

  /** Empties the box at once. If `send` rejects, the text comes back, ahead of anything typed since. */
  async handOver(send: () => Promise<void>): Promise<void> {
    const sent = this.text;
    this.set("");
    this.unsaved = false;
    this.sending++;
    try {
      await send();
    } catch (error) {
      this.edit([sent, this.text].filter(Boolean).join("\n"));
      throw error;
    } finally {
      this.sending--;
      void this.save();
    }
  }

  private set(text: string): void {
    this.text = text;
    this.show(text);
  }

  /** Held back during a send, which ends by clearing the engine's copy. */
  private async save(): Promise<void> {
    if (!this.unsaved || this.sending > 0) return;
    this.unsaved = false;
    const save = { text: this.text };
    this.saving.add(save);
    try {
      await this.store(save.text);
    } catch {
      // The text is still in the box, and the next edit saves it.
      this.unsaved = true;
    } finally {
      this.saving.delete(save);
    }
  }
}
