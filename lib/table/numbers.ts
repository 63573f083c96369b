export type DecimalMark = "." | ",";

const UNIT = /^[$€£¥]\s?|\s?[$€£¥%]$/;

/** Thousands come in threes (or in twos before the last three, in India), and never after a lone zero. */
const DIGITS: Record<DecimalMark, RegExp> = {
  ".": /^(?:(?:\d+|[1-9]\d{0,2}(?:[,\s'’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  ",": /^(?:(?:\d+|[1-9]\d{0,2}(?:[.\s'’]\d{3})+)(?:,\d+)?|,\d+)(?:e[+-]?\d+)?$/i,
};

/** The number as it is displayed, so `45%` is 45. */
export function parseNumber(text: string, mark: DecimalMark): number | undefined {
  const signed = text
    .replace(/^\((.*)\)$/, "-$1")
    .replace(/^([\d.,]+)-$/, "-$1")
    .replace("−", "-")
    .replace(/^([$€£¥])-/, "-$1");
  const digits = signed.replace(/^[+-]/, "").replace(UNIT, "");
  if (!DIGITS[mark].test(digits)) return undefined;
  const size = Number(digits.replace(mark === "." ? /[,\s'’]/g : /[.\s'’]/g, "").replace(",", "."));
  if (!Number.isFinite(size)) return undefined;
  return signed.startsWith("-") ? -size : size;
}

export function unitOf(text: string): string {
  return /[$€£¥%]/.exec(text)?.[0] ?? "";
}
