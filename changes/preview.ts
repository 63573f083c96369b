/** Text, or text that links to a path under the Phoenix's root, such as `/redirects/spans/ID`. */
export type Cell = string | { text: string; path: string };

export function cellText(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

/** Where a value stands in the payload. With it, the card lets the user edit that text in place. */
export type PayloadPath = (string | number)[];

/** One part of a card. Everything in it is computed from the payload and the live state. */
export type PreviewBlock =
  | { type: "fields"; fields: { label: string; before?: Cell; after: Cell; editAt?: PayloadPath }[] }
  /** Shown word by word. `before` is empty for new text. */
  | { type: "diff"; label: string; before: string; after: string; editAt?: PayloadPath }
  /** Every row: the card shows the count, and pages through them. */
  | { type: "table"; label: string; columns: string[]; rows: Cell[][] }
  | { type: "code"; label: string; text: string; editAt?: PayloadPath };

export interface Preview {
  /** Such as `Create dataset "golden" with 10 examples`. */
  title: string;
  blocks: PreviewBlock[];
  /** Why it cannot be undone. Such a change always waits for the user's click. */
  irreversible?: string;
  /** What it will spend, where it calls models. */
  cost?: string;
}
