import type { PageObject } from "@/page/context";

/** The `/` or `@` that the caret is in, and what has been typed after it. */
export interface Trigger {
  sign: "/" | "@";
  start: number;
  query: string;
}

/** A name may have spaces, so a mention stays open until one is picked. */
export function triggerAt(text: string, caret: number, picked: PageObject[]): Trigger | undefined {
  const before = text.slice(0, caret);
  if (/^\/[\w-]*$/.test(before)) return { sign: "/", start: 0, query: before.slice(1) };
  const match = /(?<![^\s(])@(?!\s)([^@\n]{0,80})$/.exec(before);
  const query = match?.[1] ?? "";
  if (!match || picked.some(({ name }) => query.startsWith(`${name} `))) return undefined;
  return { sign: "@", start: match.index, query };
}

/** The picked objects that the text still names. `@shop-eu` does not name `shop`. */
export function mentionedIn(text: string, picked: PageObject[]): PageObject[] {
  return picked.filter(({ name }) =>
    text
      .split(`@${name}`)
      .slice(1)
      .some((rest) => !/^[\p{L}\p{N}_-]/u.test(rest)),
  );
}
