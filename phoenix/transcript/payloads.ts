import { type KnownText, MAX_SEARCHED_LENGTH } from "./known-text";
import { type Fields, isFields, parsed, textOf } from "./values";

/** A payload up to this long is printed whole if any of it is new and it repeats no sentence. */
const SHORT_PAYLOAD = 240;
/** A shorter value, such as a status, may well come up twice by chance. */
const DISTINCTIVE_LENGTH = 24;
const VECTOR_LENGTH = 128;

const OPAQUE_OBJECT = /^(?:<[\w.]+ object at 0x\w+>|[A-Z]\w+\(\))$/;
const PYTHON_REPR = /^(?:[A-Z]\w+\()?\w+=\S/;
/** A string that is never closed runs to the end, or each later quote mark would scan that far again. */
const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'?|"((?:[^"\\]|\\.)*)"?/gs;
const BOOKKEEPING = /^(?:role|lc|tool_(?:call_)?id|is_streaming|stepwise|return_direct|output_format)$/;

/**
 * Frameworks hand the same data from span to span, wrapped anew each time. This keeps, of an input or output of no
 * known shape, what the trace says nowhere else.
 */
export class Payloads {
  private readonly shownValues = new Set<string>();
  private readonly shownBySource = new Map<string, string>();

  constructor(
    private readonly known: KnownText,
    private readonly hasModelCalls: boolean,
  ) {}

  /**
   * `source` names the span and side: the same payload from the same source is a real repeat, and is shown again.
   * `isOwnWork` marks the output of a span with no children, whose short values count even if another span had them.
   */
  news(payload: unknown, source: string, isOwnWork: boolean): string | undefined {
    const whole = textOf(payload);
    const repeated = this.shownBySource.get(`${source} ${whole}`);
    if (repeated !== undefined) return repeated;
    if (whole === "" || whole === "{}" || this.known.has(whole)) return undefined;

    const found = { echoes: 0, longEchoes: 0, values: [] as string[], texts: [] as string[] };
    const prune = (value: unknown, key: string): unknown => {
      if (isVector(value)) return prune(`[${value.length} numbers]`, key);
      if (isFields(value) && isKnownResponse(value)) return undefined;
      if (typeof value === "object" && value !== null) return pruneFields(value, key, prune);
      if (value === null || value === "" || BOOKKEEPING.test(key) || (key === "isError" && !value)) return undefined;
      const text = String(value);
      const isDistinctive = text.length >= DISTINCTIVE_LENGTH;
      const isResult = isOwnWork && !isDistinctive && !key.endsWith("name");
      const isShown = !isResult && this.shownValues.has(`${key}=${text}`);
      const rest = isShown ? undefined : typeof value === "string" ? this.unknownPart(text) : value;
      if (rest !== value) found[isDistinctive ? "longEchoes" : "echoes"]++;
      if (rest === undefined) return undefined;
      found.values.push(`${key}=${text}`);
      if (isDistinctive) found.texts.push(String(rest));
      return rest;
    };
    const isKnownResponse = ({ object }: Fields): boolean =>
      this.hasModelCalls && /^chat\.completion/.test(textOf(object));
    const pruned = prune(parsed(whole), "");
    // An empty list from a step of its own, such as a search, is a result.
    if (pruned === undefined && !(isOwnWork && found.echoes + found.longEchoes === 0)) return undefined;

    for (const value of found.values) this.shownValues.add(value);
    for (const text of found.texts) this.known.add(text);
    const isWhole = pruned === undefined || (found.longEchoes === 0 && whole.length <= SHORT_PAYLOAD);
    const shown = isWhole ? whole : textOf(pruned);
    this.shownBySource.set(`${source} ${whole}`, shown);
    return shown;
  }

  /** A Python repr that wraps known text is cut down to the sentences in it that are new. */
  private unknownPart(text: string): string | undefined {
    if (this.known.has(text) || OPAQUE_OBJECT.test(text)) return undefined;
    if (text.length > MAX_SEARCHED_LENGTH || !PYTHON_REPR.test(text)) return text;
    const strings = [...text.matchAll(PYTHON_STRING)].map((match) => match[1] ?? match[2] ?? "");
    const unknown = strings.filter((string) => !this.known.has(string));
    if (unknown.length === strings.length) return text;
    return unknown.filter((string) => /\w \w/.test(string)).join("\n") || undefined;
  }
}

function isVector(value: unknown): value is number[] {
  return (
    Array.isArray(value) &&
    value.length >= VECTOR_LENGTH &&
    value.every((item) => typeof item === "number" && Math.abs(item) < 1)
  );
}

function pruneFields(value: object, key: string, prune: (value: unknown, key: string) => unknown): unknown {
  const kept = Object.entries(value)
    .map(([name, item]): [string, unknown] => [name, prune(item, isFields(value) ? name : key)])
    .filter(([, item]) => item !== undefined);
  if (kept.length === 0) return undefined;
  return isFields(value) ? Object.fromEntries(kept) : kept.map(([, item]) => item);
}
