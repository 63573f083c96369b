import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";

/** Diffing takes time by the square of the edits. Past these, a stretch shows as replaced whole. */
const MAX_LINE_EDITS = 1_000;
const MAX_WORD_EDITS = 600;
const MAX_WORD_DIFFED_CHARACTERS = 200_000;

/** Unchanged text that stays in sight on each side of an edit, up to the end of a word. */
const CONTEXT_AFTER = /^.{0,80}\S{0,20}/su;
const CONTEXT_BEFORE = /\S{0,20}.{0,80}$/su;
const MAX_CONTEXT_LENGTH = 201;
const MIN_FOLDED_LENGTH = 100;

export interface DiffPiece {
  /** `folded` is unchanged text far from any edit. */
  type: "same" | "folded" | "removed" | "added";
  text: string;
}

const toPiece = ({ added, removed, value }: ChangeObject<string>): DiffPiece => ({
  type: added ? "added" : removed ? "removed" : "same",
  text: value,
});

const replacement = (before: string, after: string): DiffPiece[] => [
  { type: "removed", text: before },
  { type: "added", text: after },
];

/** A run of edits as one removal and one addition. A lone space between edits joins them, so that phrases stay whole. */
function groupEdits(pieces: DiffPiece[], expand = replacement): DiffPiece[] {
  const groups: DiffPiece[][] = [];
  let [before, after] = ["", ""];
  for (const [index, { type, text }] of pieces.entries()) {
    const joins = text === " " && before !== "" && after !== "" && index < pieces.length - 1;
    if (type === "same" && !joins) {
      groups.push(expand(before, after), [{ type, text }]);
      [before, after] = ["", ""];
      continue;
    }
    if (type !== "added") before += text;
    if (type !== "removed") after += text;
  }
  return [...groups.flat(), ...expand(before, after)].filter(({ text }) => text !== "");
}

function fold(text: string, isFirst: boolean, isLast: boolean): DiffPiece[] {
  const start = isFirst ? 0 : (CONTEXT_AFTER.exec(text)?.[0].length ?? 0);
  const end = text.length - (isLast ? 0 : (CONTEXT_BEFORE.exec(text.slice(-MAX_CONTEXT_LENGTH))?.[0].length ?? 0));
  if (end - start < MIN_FOLDED_LENGTH) return [{ type: "same", text }];
  return [
    { type: "same", text: text.slice(0, start) },
    { type: "folded", text: text.slice(start, end) },
    { type: "same", text: text.slice(end) },
  ];
}

/** Lines are matched first, and words only within the lines that differ, so a long text costs little. */
export function diffWords(before: string, after: string): DiffPiece[] {
  let budget = MAX_WORD_DIFFED_CHARACTERS;
  const byWord = (removed: string, added: string): DiffPiece[] => {
    if (!removed || !added) return replacement(removed, added);
    budget -= removed.length + added.length;
    const words = budget > 0 ? diffWordsWithSpace(removed, added, { maxEditLength: MAX_WORD_EDITS }) : undefined;
    return words ? groupEdits(words.map(toPiece)) : replacement(removed, added);
  };
  const lines = diffLines(before, after, { maxEditLength: MAX_LINE_EDITS })?.map(toPiece);

  const pieces: DiffPiece[] = [];
  for (const piece of groupEdits(lines ?? replacement(before, after), byWord)) {
    const previous = pieces.at(-1);
    if (previous?.type === piece.type) previous.text += piece.text;
    else pieces.push(piece);
  }
  return pieces
    .flatMap((piece, index) =>
      piece.type === "same" ? fold(piece.text, index === 0, index === pieces.length - 1) : piece,
    )
    .filter(({ text }) => text !== "");
}
