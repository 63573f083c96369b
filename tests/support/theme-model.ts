/**
 * Answers the requests of `themes` as a model would. `modes` maps a theme's name to a word that marks its findings.
 * Any other request gives `undefined`.
 */
export function answerThemes(system: string, text: string, modes: Record<string, string>): string | undefined {
  if (system.includes("Name the failure modes")) {
    const seen = Object.entries(modes).filter(([, word]) => text.includes(word));
    return (
      seen
        .map(([name]) => `${name} | The agent's work shows this: ${name}, which the user did not ask for.`)
        .join("\n") || "none"
    );
  }
  if (!system.includes("Put each finding under")) return undefined;
  const themes = [...system.matchAll(/^T(\d+) (.+?): The agent's/gm)];
  const place = (line: string) => themes.find(([, , name]) => line.includes(modes[name!]!))?.[1] ?? 0;
  return [...text.matchAll(/^(\d+)\. (.*)$/gm)].map(([, number, line]) => `${number} T${place(line!)}`).join("\n");
}
