/** The changes that a tool call staged. An imported chat's details can be anything. */
export function stagedIds(details: unknown): string[] {
  const ids = (details as { staged?: { changeIds?: unknown } } | undefined)?.staged?.changeIds;
  return Array.isArray(ids) ? ids.map(String) : [];
}
