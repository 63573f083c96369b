import { uniqBy } from "es-toolkit";
import { PerchError, toProblem } from "@/lib/problem";
import { clip, oneLine } from "@/lib/text";
import { isQuoteInSpan } from "@/phoenix/transcript";
import { splitStory } from "./parts";
import { enclose, estimateTokens, type Inquiry, type Prompt, replyFormat } from "./prompt";
import { parseReply, type Reply } from "./reply";
import type { Reading } from "./subjects";
import type { AnswerForm, Quote, Verdict } from "./types";

/** Sends one user message, under the prompt's system message. */
export type AskAbout = (text: string) => Promise<string>;

const MAX_QUOTES = 3;
const MAX_QUOTE_LENGTH = 300;

/** The rest of the window is for the reply, and for error in the estimate. */
const WINDOW_SHARE = 0.75;
/** Of a part's request, the share kept for the notes on earlier parts, each of which gets at least so many characters. */
const NOTES_SHARE = 0.3;
const MIN_NOTE_LENGTH = 400;
const MAX_PARTS = 100;
/** A window can be smaller than its model's name suggests. It is halved this often. */
const SHRINKS = 4;

/** Asks the question of one subject. Rejects as `invalid` if it gets no answer that can be read. */
export async function judge(inquiry: Inquiry, reading: Reading, prompt: Prompt, ask: AskAbout): Promise<Verdict> {
  const { form, model } = inquiry;
  const tokens = estimateTokens(prompt.story);
  let room = model.contextTokens * WINDOW_SHARE - estimateTokens(prompt.system);
  for (let shrinks = 0; ; shrinks++) {
    try {
      if (tokens > room)
        return await judgeInParts(form, reading, prompt.story, (room / tokens) * prompt.story.length, ask);
      return checked(await askUntilReadable(form, enclose(prompt.story), ask), reading);
    } catch (error) {
      if (toProblem(error).kind !== "context-overflow") throw error;
      if (shrinks === SHRINKS) throw tooLong();
      room = Math.min(room, tokens) / 2;
    }
  }
}

function tooLong(): PerchError {
  return new PerchError("invalid", "It is too long for this model, even in parts. Use one with a larger window.");
}

async function askUntilReadable(form: AnswerForm, text: string, ask: AskAbout): Promise<Reply> {
  const reply =
    parseReply(await ask(text), form) ??
    parseReply(
      await ask(`${text}\n\nGive one answer line, and quote no line that starts with "answer". ${replyFormat(form)}`),
      form,
    );
  if (!reply)
    throw new PerchError("invalid", "The model twice gave no answer in the form asked for. Try another model.");
  return reply;
}

/**
 * No rule over the parts' own answers is sound: "any yes" fails for "was it never checked?", and "the last" for
 * "was it ever rude?". So each part is read with the notes on those before it, and the last answers for the whole.
 */
async function judgeInParts(
  form: AnswerForm,
  reading: Reading,
  story: string,
  room: number,
  ask: AskAbout,
): Promise<Verdict> {
  const mostParts = Math.min(MAX_PARTS, 1 + Math.floor((room * NOTES_SHARE) / MIN_NOTE_LENGTH));
  const length = Math.floor(room * (1 - NOTES_SHARE));
  const parts = story.length <= length * mostParts ? splitStory(story, length) : [];
  const last = parts.pop();
  if (last === undefined || parts.length >= MAX_PARTS) throw tooLong();

  const earlier: Verdict[] = [];
  const askOf = async (part: string, task: string): Promise<Verdict> => {
    const notes = earlier.map((verdict, index) => clip(noteOn(verdict, index), (room * NOTES_SHARE) / parts.length));
    const text = [
      notes.length > 0 && `Your notes on the earlier parts:\n${enclose(notes.join("\n"), "-notes")}`,
      enclose(part),
      `That was part ${earlier.length + 1} of ${parts.length + 1}. ${task}`,
    ];
    return checked(await askUntilReadable(form, text.filter(Boolean).join("\n\n"), ask), reading);
  };
  for (const part of parts) {
    const task =
      "As the reason, note the facts in this part that may bear on the question: they are all you will keep of it.";
    earlier.push(await askOf(part, `${task} Answer as things stand so far.`));
  }
  const verdict = await askOf(last, "Now answer for the whole transcript, from your notes and this part together.");
  const agreeing = [verdict, ...earlier].filter(({ answer }) => answer === verdict.answer);
  return { ...verdict, quotes: best(agreeing.flatMap(({ quotes }) => quotes)), parts: parts.length + 1 };
}

function noteOn({ reason, quotes }: Verdict, index: number): string {
  const evidence = quotes.filter(({ verified }) => verified).map(({ spanId, text }) => `[${spanId} ${text}]`);
  return oneLine([`Part ${index + 1}:`, reason, ...evidence].join(" "));
}

function checked({ answer, reason, quotes }: Reply, { recording, transcript }: Reading): Verdict {
  const check = ({ spanId, text }: Reply["quotes"][number]): Quote => {
    const unwrapped = text.replace(/^["“'`](.*)["”'`]$/s, "$1");
    const verified = isQuoteInSpan(recording, transcript, spanId, unwrapped);
    // Cut with no ellipsis, it is still what the span says.
    return { spanId, text: oneLine(unwrapped).slice(0, MAX_QUOTE_LENGTH).toWellFormed(), verified };
  };
  return { answer, reason, quotes: best(quotes.slice(0, MAX_QUOTES * 2).map(check)) };
}

function best(quotes: Quote[]): Quote[] {
  return uniqBy(quotes, ({ spanId, text }) => `${spanId} ${text}`)
    .sort((a, b) => Number(b.verified) - Number(a.verified))
    .slice(0, MAX_QUOTES);
}
