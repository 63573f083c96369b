/** The start of `text`, at most `limit` characters, ending in an ellipsis if there was more. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, Math.max(0, limit - 1)).toWellFormed()}…`;
}

/** Keeps the start and the end of a long text, and says how much is left out between them. */
export function clipMiddle(text: string, length: number): string {
  const note = ` […${text.length - length} characters left out…] `;
  if (text.length <= length + note.length) return text;
  const head = Math.ceil(length * 0.6);
  return (text.slice(0, head) + note + text.slice(text.length - (length - head))).toWellFormed();
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Text as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** Control characters but tab and line ends, the marks that reorder text, and the tags that spell text invisibly. */
const HIDDEN_CHARACTERS = /(?!\t|\r?\n)[\p{Cc}\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Text from traces could otherwise read differently from what it is or, in a terminal, rewrite the screen. */
export function showControlCharacters(text: string): string {
  return text.replace(
    HIDDEN_CHARACTERS,
    (character) => `\\u${character.codePointAt(0)?.toString(16).padStart(4, "0")}`,
  );
}
