import { type ReactElement, type ReactNode, useMemo, useState } from "react";
import { type Cell, cellText } from "@/changes/preview";
import { type DiffPiece, diffWords } from "@/changes/word-diff";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import { showControlCharacters } from "@/lib/text";
import { count, formatCount } from "@/lib/words";

const CELL_LENGTH = 160;
const TEXT_LENGTH = 2_000;

/** Laying out more in one go would freeze the panel. */
const MORE_LENGTH = 20_000;

export function TextButton({ onClick, children }: { onClick(): void; children: ReactNode }): ReactElement {
  return (
    <button type="button" onClick={onClick} className="cursor-pointer font-sans text-accent text-xs hover:underline">
      {children}
    </button>
  );
}

/** The start of a text, and the rest on request. */
export function LongText({ text, length = TEXT_LENGTH }: { text: string; length?: number }): ReactElement {
  const [shown, setShown] = useState(length);
  return (
    <>
      {showControlCharacters(text.slice(0, shown).toWellFormed())}
      {text.length > shown && (
        <>
          {"… "}
          <TextButton onClick={() => setShown(shown + MORE_LENGTH)}>
            {formatCount(text.length - shown)} more characters
          </TextButton>
        </>
      )}
    </>
  );
}

export function CellView({ phoenix, cell }: { phoenix: string; cell: Cell }): ReactElement {
  if (typeof cell === "string") return <LongText text={cell} length={CELL_LENGTH} />;
  return (
    <PhoenixLink phoenix={phoenix} href={phoenix + cell.path}>
      {showControlCharacters(cellText(cell))}
    </PhoenixLink>
  );
}

function Folded({ text }: { text: string }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  if (isOpen) return <LongText text={text} length={MORE_LENGTH} />;
  return (
    <span className="my-1 block border-line border-y border-dashed text-center">
      <TextButton onClick={() => setOpen(true)}>{formatCount(text.length)} unchanged characters</TextButton>
    </span>
  );
}

function Piece({ type, text }: DiffPiece): ReactNode {
  if (type === "folded") return <Folded text={text} />;
  if (type === "same") return showControlCharacters(text);
  // An edit of line ends alone would have nothing to colour.
  const shown = <LongText text={text.trim() ? text : text.replaceAll("\n", "↵\n")} />;
  return type === "added" ? (
    <ins className="rounded-xs bg-success/25 box-decoration-clone no-underline">{shown}</ins>
  ) : (
    <del className="rounded-xs bg-danger/25 box-decoration-clone decoration-danger has-[+ins]:mr-0.5">{shown}</del>
  );
}

const PIECES_AT_ONCE = 80;

export function WordDiff({ before, after }: { before: string; after: string }): ReactElement {
  const pieces = useMemo(() => diffWords(before, after), [before, after]);
  const [shown, setShown] = useState(PIECES_AT_ONCE);
  const hidden = pieces.slice(shown).filter(({ type }) => type === "added" || type === "removed").length;
  return (
    <>
      {pieces.slice(0, shown).map((piece, index) => (
        <Piece key={index} {...piece} />
      ))}
      {pieces.length > shown && (
        <span className="block">
          <TextButton onClick={() => setShown(shown * 2)}>Show more ({count(hidden, "edit")} below)</TextButton>
        </span>
      )}
    </>
  );
}
