import { findQuote } from "./find-quote";

const NAME = "perch-quote";
const STYLE = `::highlight(${NAME}) { background-color: #ffd54a; color: #000; }`;
const POLL_MS = 250;
/** A span's parts load, and render again, for a while after its page opens. */
const WATCH_MS = 30_000;

interface EditorView {
  state: { doc: object };
  dispatch(change: object): void;
}

let sheet: CSSStyleSheet | undefined;
let watch: ReturnType<typeof setInterval> | undefined;

function findRange(root: Element, quote: string): Range | undefined {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent?.checkVisibility({ visibilityProperty: true }) || parent.closest(".cm-gutters")) continue;
    nodes.push({ node, start: text.length });
    text += node.nodeValue;
  }
  const [start = 0, end = 0] = findQuote(text, quote) ?? [];
  const first = nodes.findLast((entry) => entry.start <= start);
  const last = nodes.findLast((entry) => entry.start < end);
  if (!first || !last) return undefined;
  const range = new Range();
  range.setStart(first.node, start - first.start);
  range.setEnd(last.node, end - last.start);
  return range;
}

/** A code viewer renders only the lines in sight. */
function scrollEditorTo(root: Element, quote: string): void {
  for (const content of root.querySelectorAll(".cm-content")) {
    const { cmView, cmTile } = content as { cmView?: { view: EditorView }; cmTile?: { view: EditorView } };
    const view = (cmView ?? cmTile)?.view;
    const [anchor] = (view && findQuote(String(view.state.doc), quote)) ?? [];
    if (anchor === undefined) continue;
    view?.dispatch({ selection: { anchor }, scrollIntoView: true });
    return;
  }
}

/** Marks a text in the open span and scrolls to it, once it shows. */
export function highlight({ quote }: { quote: string }): void {
  sheet ??= new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
  clearInterval(watch);
  CSS.highlights.delete(NAME);
  const end = Date.now() + WATCH_MS;
  let range: Range | undefined;
  watch = setInterval(() => {
    if (Date.now() > end) clearInterval(watch);
    // The table behind the trace's drawer holds the same words.
    const drawer = document.querySelector("[role=dialog]");
    if (!drawer || (range && !range.collapsed)) return;
    range = findRange(drawer, quote);
    if (!range) return scrollEditorTo(drawer, quote);
    CSS.highlights.set(NAME, new Highlight(range));
    scrollToRange(range);
  }, POLL_MS);
}

/** The range's own element can be many screens long. */
function scrollToRange(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const { top, height } = box.getBoundingClientRect();
    if (box.scrollHeight > box.clientHeight) box.scrollTop += range.getBoundingClientRect().top - top - height / 3;
  }
}
