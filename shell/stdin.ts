import { isPlainObject } from "es-toolkit";

/**
 * just-bash wants a script's whole input before it starts. Taking it unasked would hang on a pipe that stays open,
 * and drain the input of a loop around `perch sh`. So a script whose only readers are Perch's commands gets this
 * in place of its input, and they fetch the real one if they need it.
 */
export const UNREAD_STDIN = "\0unread\0";

const NEVER_READ =
  `: [ basename break cd chmod continue cp date declare dirname du echo exit export false find ln local ls
  mkdir mv printf pwd return rm seq set shift sleep stat test touch true unset which`.split(/\s+/);

/** The parts of just-bash's syntax tree that say where input comes from. */
interface SyntaxNode {
  type?: string;
  commands?: SyntaxNode[];
  name?: { parts?: { value?: string }[] } | null;
  redirections?: { operator: string; fd?: number | null }[];
}

/** Whether a command other than `patientCommands` could see the script's own input. */
export function needsStdinUpFront(tree: unknown, patientCommands: readonly string[]): boolean {
  const visit = (value: unknown): boolean => {
    if (Array.isArray(value)) return value.some(visit);
    if (!isPlainObject(value)) return false;
    const { type, commands, name, redirections }: SyntaxNode = value;
    if (type === "Pipeline") return visit(commands?.[0]);
    const isRedirected = redirections?.some(({ operator, fd }) => operator.startsWith("<") && !fd);
    if (type !== "SimpleCommand") return visit(isRedirected ? redirections : Object.values(value));
    const program = name?.parts?.map((part) => part.value ?? "?").join("");
    const mayRead = program !== undefined && !NEVER_READ.includes(program) && !patientCommands.includes(program);
    return (mayRead && !isRedirected) || visit(Object.values(value));
  };
  return visit(tree);
}
