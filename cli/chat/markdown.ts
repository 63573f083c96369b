import chalk from "chalk";
import type { List, Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { repairCitations } from "@/lib/citation";
import { citedSpan, linkTarget } from "@/lib/link-target";
import { tableLines } from "./table";
import { hang, safe, wrap } from "./text";

/** Deeper lists and quotes are set in no further. */
const NARROWEST_TEXT = 12;

function parse(markdown: string): Root {
  // A single tilde is "about", as in "~3 s to ~5 s".
  const extensions = [gfm({ singleTilde: false })];
  return fromMarkdown(repairCitations(markdown), { extensions, mdastExtensions: [gfmFromMarkdown()] });
}

/** The address is always written out, so that no link hides where it leads. */
export function link(words: string, href: string, phoenix: string): string {
  const url = linkTarget(phoenix, href)?.url;
  if (!url) return words;
  const address = chalk.blue(url);
  return words === "" || words === href ? address : `${words} (${address})`;
}

function inline(node: Nodes, phoenix: string): string {
  const inner = "children" in node ? node.children.map((child) => inline(child, phoenix)).join("") : "";
  switch (node.type) {
    case "strong":
      return chalk.bold(inner);
    case "emphasis":
      return chalk.italic(inner);
    case "delete":
      return chalk.strikethrough(inner);
    case "inlineCode":
      return chalk.cyan(safe(node.value));
    case "link":
      return link(inner, node.url, phoenix);
    case "linkReference":
      return `${inner} [${safe(node.identifier)}]`;
    case "footnoteReference":
      return `[${safe(node.identifier)}]`;
    case "definition":
      return link(`[${safe(node.identifier)}]`, node.url, phoenix);
    case "image":
    case "imageReference":
      return chalk.dim(`[image${node.alt ? `: ${safe(node.alt)}` : ""}]`);
    case "break":
      return "\n";
    default:
      return "value" in node ? safe(node.value) : inner;
  }
}

function listLines({ children, ordered, start }: List, width: number, phoenix: string): string[] {
  return children.flatMap((item, index) => {
    const box = typeof item.checked === "boolean" ? `[${item.checked ? "x" : " "}] ` : "";
    const mark = (ordered ? `${(start ?? 1) + index}. ` : "• ") + box;
    const lines = item.children.flatMap((child) => block(child, width - mark.length, phoenix));
    return hang(mark, lines);
  });
}

function block(node: Nodes, room: number, phoenix: string): string[] {
  const width = Math.max(room, NARROWEST_TEXT);
  const spaced = (children: Nodes[], inset: number): string[] =>
    children.flatMap((child, index) => [...(index > 0 ? [""] : []), ...block(child, width - inset, phoenix)]);
  switch (node.type) {
    case "root":
      return spaced(node.children, 0);
    case "heading":
      return wrap(chalk.bold.underline(inline(node, phoenix)), width);
    case "blockquote":
      return spaced(node.children, 2).map((line) => `${chalk.dim(">")} ${line}`);
    case "footnoteDefinition":
      return wrap(`[${safe(node.identifier)}] ${inline(node, phoenix)}`, width);
    case "list":
      return listLines(node, width, phoenix);
    case "code":
      return wrap(safe(node.value), width - 2, { exact: true }).map((line) => `  ${chalk.cyan(line)}`);
    case "thematicBreak":
      return [chalk.dim("─".repeat(width))];
    case "table": {
      const [head = [], ...rows] = node.children.map((row) => row.children.map((cell) => inline(cell, phoenix)));
      return tableLines(head, rows, node.align?.map((side) => side === "right") ?? [], width);
    }
    default:
      return wrap(inline(node, phoenix), width);
  }
}

/** Raw HTML shows as text, and links into the Phoenix at `phoenix` are made absolute. */
export function markdownLines(markdown: string, width: number, phoenix: string): string[] {
  return block(parse(markdown), width, phoenix);
}

export function citationsIn(markdown: string, phoenix: string): { spanId: string; quote: string }[] {
  const under = (node: Nodes): ReturnType<typeof citationsIn> => {
    if (node.type !== "link") return "children" in node ? node.children.flatMap(under) : [];
    const spanId = citedSpan(phoenix, node.url);
    return spanId && node.title ? [{ spanId, quote: node.title }] : [];
  };
  return under(parse(markdown));
}
