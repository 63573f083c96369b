import { sortBy, uniqBy } from "es-toolkit";

/** A command or a skill, named without its slash. */
export interface SlashCommand {
  name: string;
  description: string;
}

/** Those that every view has. */
export const CHAT_COMMANDS: readonly SlashCommand[] = [
  { name: "compact", description: "Summarize this chat to free up context" },
  { name: "new", description: "Start a new chat" },
];

/** Those whose name holds `query`, the nearer its start the earlier. Of two with one name, the first counts. */
export function matchCommands(commands: readonly SlashCommand[], query: string): SlashCommand[] {
  const position = ({ name }: SlashCommand): number => name.indexOf(query.toLowerCase());
  const matches = uniqBy(commands, ({ name }) => name).filter((command) => position(command) >= 0);
  return sortBy(matches, [position]);
}
