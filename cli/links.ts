/** Code, which stays as it is, or the opening of a link to a path: inline, or as a reference. */
const CODE_OR_LINK = /(```[\s\S]*?```|`[^`\n]*`)|(\]\(<?|^ {0,3}\[[^\]\n]+\]: +)(?=\/(?!\/))/gm;

/** The model links into Phoenix by path, which means nothing outside the panel. */
export function withAbsoluteLinks(markdown: string, baseUrl: string): string {
  return markdown.replace(CODE_OR_LINK, (match, code?: string) => code ?? match + baseUrl);
}
