import { escapeMarkdown } from "./markdown";

/** Where a citation's quote starts, and before that the escapes and code in which nothing is one. */
const QUOTE_START = /\\.|```[\s\S]*?(?:```|$)|`[^`\n]*`|(\]\([^\s()]{0,200}\/redirects\/spans\/[^\s()]{1,100}\s+)"/g;
const MAX_QUOTE_LENGTH = 4000;

/** A link to a span that carries a quote from it. */
export function citation(words: string, path: string, quote: string): string {
  return `[${escapeMarkdown(words)}](${path} "${quote.replace(/\s+/g, " ").replace(/["\\&|]|\](?=\()/g, "\\$&")}")`;
}

/** The quote ends at a `")`. One that it holds itself, as in `find("A")`, closes a bracket or a quotation of its own. */
function endOfQuote(text: string): { index: number; length: number } | undefined {
  let first: { index: number; length: number } | undefined;
  let [depth, marks] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/\\.|" ?\)|\]\(\/|["()]/gs)) {
    if (token === "](/") break;
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (token === '"') marks++;
    else if (!token.startsWith("\\")) {
      const end = { index, length: token.length };
      if (depth <= 0 || marks % 2 === 0) return end;
      first ??= end;
      depth--;
      marks++;
    }
  }
  return first;
}

/** Models leave a quote's quotation marks, bars and line breaks as they are, and markdown then sees no link. */
export function repairCitations(markdown: string): string {
  let repaired = "";
  let copied = 0;
  const starts = new RegExp(QUOTE_START);
  for (let start = starts.exec(markdown); start; start = starts.exec(markdown)) {
    const from = starts.lastIndex;
    const end = start[1] && endOfQuote(markdown.slice(from, from + MAX_QUOTE_LENGTH));
    if (!end) continue;
    const quote = markdown
      .slice(from, from + end.index)
      .replace(/\s+/g, " ")
      .replace(/\\.|["|`]/g, (token) => (token.length > 1 ? token : `\\${token}`));
    repaired += `${markdown.slice(copied, from - 1)}"${quote}")`;
    copied = from + end.index + end.length;
    starts.lastIndex = copied;
  }
  return repaired + markdown.slice(copied);
}
