const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)*(`{3,}(?!.*`)|~{3,})(.*)$/;
const LIST_ITEM = /^ {0,3}(?:[-*+]|\d+[.)])(?:\s|$)/;
/** A link or footnote definition, which any other block may refer to. */
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

/** Cuts markdown where the pieces render as they do in the whole, so that a stream re-renders only its last piece. */
export function splitBlocks(markdown: string): string[] {
  if (DEFINITION.test(markdown)) return [markdown];
  const blocks: string[] = [];
  let block = "";
  let openFence: string | undefined;
  let inList = false;
  let afterBlank = false;
  for (const line of markdown.split(/(?<=\n)/)) {
    const isItem = LIST_ITEM.test(line);
    if (afterBlank && !openFence && /^\S/.test(line) && !(inList && isItem)) {
      blocks.push(block);
      block = "";
      inList = false;
    }
    block += line;
    afterBlank = line.trim() === "";
    inList ||= isItem && !openFence;

    const [, fence, info] = FENCE.exec(line.trimEnd()) ?? [];
    if (!openFence) openFence = fence;
    else if (!info && line.trimStart().startsWith(openFence)) openFence = undefined;
  }
  return [...blocks, block];
}
