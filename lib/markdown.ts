/** Code, which stays as it is, or the opening of a link to a path: inline, or as a reference. */
const CODE_OR_LINK = /(```[\s\S]*?```|`[^`\n]*`)|(\]\(<?|^ {0,3}\[[^\]\n]+\]: +)(?=\/(?!\/))/gm;

/** The model links into Phoenix by path, which means nothing outside the panel. */
export function withAbsoluteLinks(markdown: string, baseUrl: string): string {
  return markdown.replace(CODE_OR_LINK, (match, code?: string) => code ?? match + baseUrl);
}

/** Text that markdown shows as it is. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>&|~]/g, "\\$&");
}

/** The fence is longer than any run of backticks inside it. */
export function fenced(text: string, language = ""): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
