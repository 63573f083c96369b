import { uniq } from "es-toolkit";
import type { PromptContent } from "@/changes/prompts/content";

const MUSTACHE_TAG = /\{\{\{?\s*([#^/&!]?)\s*([^{}]*?)\s*\}?\}\}/g;
const F_STRING_FIELD = /\{\{|\}\}|\{(\w+)[^{}]*\}/g;

export function textsOf({ messages }: Pick<PromptContent, "messages">): string[] {
  return messages.flatMap(({ content }) =>
    typeof content === "string" ? [content] : content.flatMap((part) => (part.type === "text" ? [part.text] : [])),
  );
}

/** The tags outside any section, where a name is a variable and not a field of the section's value. */
export function outerTags(text: string): { tag: string; name: string; opensSection: boolean }[] {
  let depth = 0;
  return [...text.matchAll(MUSTACHE_TAG)].flatMap(([tag, sign, name = ""]) => {
    const opensSection = sign === "#" || sign === "^";
    const isVariable = depth === 0 && sign !== "!" && sign !== "/" && name !== "";
    depth += Number(opensSection) - Number(sign === "/");
    return isVariable ? [{ tag, name, opensSection }] : [];
  });
}

/** What Phoenix must be given to fill the prompt in. */
export function variablesOf(prompt: Pick<PromptContent, "messages" | "templateFormat">): string[] {
  if (prompt.templateFormat === "NONE") return [];
  return uniq(
    textsOf(prompt).flatMap((text) =>
      prompt.templateFormat === "MUSTACHE"
        ? outerTags(text).map(({ name }) => name.replace(/\..*/, ""))
        : [...text.matchAll(F_STRING_FIELD)].flatMap(([, name]) => name ?? []),
    ),
  );
}
