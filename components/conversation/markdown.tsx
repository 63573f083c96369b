import { memo, type ReactElement, type ReactNode, use } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Citation } from "@/components/citation/citation";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import { repairCitations } from "@/lib/citation";
import { citedSpan } from "@/lib/link-target";
import { splitBlocks } from "@/lib/markdown-blocks";
import { ChatScope } from "./chat-scope";
import { CodeBlock } from "./code-block";

/** Blocks in these languages mostly hold a prompt, which reads better wrapped. */
const PROSE = ["text", "txt", "markdown", "md"];

function Link({ href = "", title, children }: { href?: string; title?: string; children?: ReactNode }): ReactElement {
  const { phoenix } = use(ChatScope);
  const spanId = citedSpan(phoenix, href);
  if (spanId && title)
    return (
      <Citation phoenix={phoenix} spanId={spanId} quote={title}>
        {children}
      </Citation>
    );
  return (
    <PhoenixLink phoenix={phoenix} href={href}>
      {children}
    </PhoenixLink>
  );
}

const COMPONENTS: Components = {
  a: Link,
  // Loading an image would send whatever a model was tricked into putting in its address.
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => <span className="-ml-4">{checked ? "☑" : "☐"}</span>,
  pre({ node }) {
    const code = node?.children.find((child) => child.type === "element");
    const text = code?.children.find((child) => child.type === "text")?.value ?? "";
    const language = /language-(\S+)/.exec(String(code?.properties.className))?.[1];
    return (
      <CodeBlock label={language ?? "code"} text={text.replace(/\n$/, "")} prose={PROSE.includes(language ?? "text")} />
    );
  },
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div tabIndex={0} className="overflow-x-auto rounded-lg border border-line">
      <table>{children}</table>
    </div>
  ),
};

// A single tilde is "about", as in "~3 s to ~5 s".
const PLUGINS = [[remarkGfm, { singleTilde: false }]] satisfies Parameters<typeof ReactMarkdown>[0]["remarkPlugins"];

const Block = memo(({ text }: { text: string }) => (
  <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
    {text}
  </ReactMarkdown>
));

/** Raw HTML shows as text. While `streaming`, marks that are still open are closed for the moment. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): ReactElement {
  const blocks = splitBlocks(repairCitations(text));
  return (
    <div className="markdown">
      {blocks.map((block, index) => (
        <Block
          key={index}
          text={
            streaming && index === blocks.length - 1 ? remend(block, { linkMode: "text-only", katex: false }) : block
          }
        />
      ))}
    </div>
  );
}
