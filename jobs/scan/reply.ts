import { isPlainObject, mapKeys, uniq } from "es-toolkit";
import { clip, oneLine } from "@/lib/text";
import { parsed, textOf } from "@/phoenix/transcript/values";
import type { Answer, AnswerForm } from "./types";

/** A reply whose quotes are not yet checked. */
export interface Reply {
  answer: Answer;
  reason: string;
  quotes: { spanId: string; text: string }[];
}

interface Fields {
  reason: string[];
  quote: string[];
  answer: string[];
}

const MAX_REASON_LENGTH = 500;
const MAX_TEXT_LENGTH = 300;

const THINKING = /^\s*<(think|thinking|reasoning)>[\s\S]*?<\/\1>/i;
const FENCE = /^ *```\w* *$/gm;
/** A field's name at the start of a line, in any dress of Markdown. */
const FIELD =
  /^(\s*)(?:[-*•#]{1,4}\s|\d[.)]\s)?[*_`]{0,3}(?:final )?(reason|quote|answer)(?:s|ing| ?\d)?[*_`]{0,3} ?[:：](?:[*_]{1,3}(?=\s|$))?(.*)$/is;
const QUOTE = /^[-*•#\s[(`]*(?:span(?:[ _]id)?[:\s`]*)?([\da-f]{16}|run)\b[\])`*]*(?:\s*[:,|–—]|\s+-(?=\s))?\s*(.*)$/is;
const NO_QUOTE = /^(?:none|na|noquotes?)?$/i;
/** What may follow an answer: the end, or a remark that punctuation sets apart. */
const REMARK = /[*_`"'”\]]*(?:[.,;:!](?:\s|$)|\s+[-–—(]|$).*/s;

function fieldsOfJson(object: Record<string, unknown>): Fields {
  const { reason, reasoning, quote, quotes, answer } = mapKeys(object, (_value, key) => key.toLowerCase());
  const asLine = (item: unknown): string => (isPlainObject(item) ? Object.values(item).join(" ") : textOf(item));
  return {
    reason: [textOf(reason ?? reasoning)],
    quote: [quotes ?? quote ?? []].flat().map(asLine),
    answer: answer === undefined || answer === null ? [] : [textOf(answer)],
  };
}

function fieldsOfLines(text: string): Fields {
  const fields: Fields = { reason: [""], quote: [], answer: [] };
  let open: keyof Fields = "reason";
  let margin: number | undefined;
  for (const line of text.split(/\r?\n/)) {
    const [, indent = "", name, value = ""] = FIELD.exec(line) ?? [];
    if (name) margin ??= indent.length;
    // The transcript indents a span's later lines, so a field that is set further in was copied from there.
    if (name && indent.length <= (margin ?? 0)) {
      open = name.toLowerCase() as keyof Fields;
      fields[open].push(value);
    } else if (open === "quote" && QUOTE.test(line)) fields.quote.push(line);
    else if (open !== "answer" || !fields.answer.at(-1)?.trim()) fields[open].push(`${fields[open].pop()}\n${line}`);
  }
  return fields;
}

function undressed(text: string): string {
  return oneLine(text)
    .replace(/^[*_`"'“[ ]+|[*_`"'”\]. ]+$/g, "")
    .toLowerCase();
}

function readScore(text: string): number | undefined {
  const [, digits, percent, outOf] = /^(\d*[.,]?\d+) ?(?:(%)|(?:\/|out of) ?(\d+))?$/.exec(text) ?? [];
  const score = Number(digits?.replace(",", ".")) / (percent ? 100 : Number(outOf ?? 1));
  return score >= 0 && score <= 1 ? score : undefined;
}

function readAnswer(text: string, form: AnswerForm): Answer | undefined {
  if (form.type === "text") return clip(oneLine(text), MAX_TEXT_LENGTH) || undefined;
  const whole = undressed(text);
  const head = whole.replace(REMARK, "");
  if (form.type === "score") return readScore(head);
  if (form.type === "yes-no") return /^(?:yes|true)$/.test(head) || (/^(?:no|false)$/.test(head) ? false : undefined);
  const named = (word: string): string | undefined => form.labels.find((label) => undressed(label) === word);
  // "refund, billing" names two labels, and so none.
  return named(whole) ?? (whole.split(/[,;] /).filter(named).length > 1 ? undefined : named(head));
}

/** Reads a reply however it is dressed. With no answer, or two that differ, it is unreadable. */
export function parseReply(reply: string, form: AnswerForm): Reply | undefined {
  const text = reply.replace(THINKING, "").replace(FENCE, "");
  const json = text.trimStart().startsWith("{") ? parsed(text.trim()) : undefined;
  const fields = isPlainObject(json) ? fieldsOfJson(json) : fieldsOfLines(text);
  const isOneWord = form.type !== "text" && /^\S+$/.test(text.trim()) && fields.answer.length === 0;
  const [answer, ...others] = uniq((isOneWord ? [text] : fields.answer).map((line) => readAnswer(line, form)));
  if (answer === undefined || others.length > 0) return undefined;
  return {
    answer,
    reason: isOneWord ? "" : clip(oneLine(fields.reason.join(" ")), MAX_REASON_LENGTH),
    quotes: fields.quote
      .filter((line) => !NO_QUOTE.test(line.replace(/[\s\p{P}]/gu, "")))
      .map((line) => {
        const [, spanId = "", quoted = line] = QUOTE.exec(line) ?? [];
        return { spanId: spanId.toLowerCase(), text: quoted.trim() };
      }),
  };
}
