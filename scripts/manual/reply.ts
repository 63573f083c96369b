import { isPlainObject } from "es-toolkit";
import { parse as parseYaml } from "yaml";

export interface Reply {
  text: string;
  calls: { name: string; input: object }[];
}

export const REPLY_FORMAT = `Any text for the user.
@call TOOL
Its arguments, as JSON or YAML. Repeat both for more calls, or leave them out.
@end`;

const END = /(^|\n)@end$/;

/** A reply counts only once its last line is `@end`, so a file that is still being written is never used. */
export function isFinished(file: string): boolean {
  return END.test(file.trimEnd());
}

function parseCall(section: string, toolNames: string[]): Reply["calls"][number] {
  const [, name = "", source = ""] = /^[ \t]*(\S*)(.*)$/s.exec(section) ?? [];
  if (!toolNames.includes(name)) {
    throw new Error(`This request has no tool "${name}". Its tools: ${toolNames.join(", ") || "none"}.`);
  }
  let input: unknown;
  try {
    input = parseYaml(source) ?? {};
  } catch (error) {
    throw new Error(`The arguments of ${name} are neither JSON nor YAML: ${(error as Error).message}`);
  }
  if (!isPlainObject(input)) throw new Error(`The arguments of ${name} must be an object, such as {"name": "value"}.`);
  return { name, input };
}

/** Parses a finished reply file, or throws an error that says what is wrong with it. */
export function parseReply(file: string, toolNames: string[]): Reply {
  const body = file.trim().replaceAll("\r\n", "\n").replace(END, "");
  if (/^@end\s*$/m.test(body)) throw new Error("Write @end once, as the last line.");
  const [text = "", ...sections] = body.split(/^@call\b/m);
  if (!text.trim() && sections.length === 0) throw new Error("The reply is empty: write text, a @call, or both.");
  return { text: text.trim(), calls: sections.map((section) => parseCall(section, toolNames)) };
}
