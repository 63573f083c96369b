/** The start of `text`, at most `limit` characters, ending in an ellipsis if there was more. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, Math.max(0, limit - 1)).toWellFormed()}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
