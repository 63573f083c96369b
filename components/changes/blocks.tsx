// biome-ignore-all lint/suspicious/noArrayIndexKey: a preview's blocks and fields never change places
import { Fragment, type ReactElement, type ReactNode } from "react";
import { cellText, type PayloadPath, type PreviewBlock } from "@/changes/preview";
import { formatCount } from "@/lib/words";
import { Rows } from "./rows";
import { CellView, LongText, WordDiff } from "./texts";

const TEXT_BOX = "wrap-anywhere whitespace-pre-wrap rounded-md border border-line bg-canvas px-2.5 py-1.5";

/** Draws the input that takes the place of a text of the payload. */
export type RenderEditor = (label: string, path: PayloadPath, shown: string) => ReactNode;

interface BlockProps<Block = PreviewBlock> {
  phoenix: string;
  block: Block;
  editor?: RenderEditor;
}

function Fields({ phoenix, block, editor }: BlockProps<Extract<PreviewBlock, { type: "fields" }>>): ReactElement {
  return (
    <dl className="col-span-2 grid grid-cols-subgrid items-baseline gap-y-1">
      {block.fields.map(({ label, before, after, editAt }, index) => (
        <Fragment key={index}>
          <dt className="wrap-break-word text-muted text-xs">{label}</dt>
          <dd className="wrap-anywhere whitespace-pre-wrap">
            {(editAt && editor?.(label, editAt, cellText(after))) ?? (
              <>
                {before !== undefined && cellText(before) !== cellText(after) && (
                  <>
                    <del className="text-muted">{before ? <CellView phoenix={phoenix} cell={before} /> : "empty"}</del>
                    {" → "}
                  </>
                )}
                {after ? <CellView phoenix={phoenix} cell={after} /> : <span className="text-muted">empty</span>}
              </>
            )}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Content({ phoenix, block, editor }: BlockProps<Exclude<PreviewBlock, { type: "fields" }>>): ReactNode {
  if (block.type === "table") return <Rows phoenix={phoenix} {...block} />;
  const input = block.editAt && editor?.(block.label, block.editAt, block.type === "code" ? block.text : block.after);
  if (input) return input;
  return block.type === "code" ? (
    <pre className={`${TEXT_BOX} font-mono text-xs/normal`}>
      <LongText text={block.text} />
    </pre>
  ) : (
    <p className={`${TEXT_BOX} leading-relaxed`}>
      <WordDiff before={block.before} after={block.after} />
    </p>
  );
}

/** One grid, so that the values of all lists of fields line up. */
export function Blocks({ blocks, ...props }: Omit<BlockProps, "block"> & { blocks: PreviewBlock[] }): ReactElement {
  return (
    <div className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-3 gap-y-2.5 empty:hidden">
      {blocks.map((block, index) =>
        block.type === "fields" ? (
          <Fields key={index} block={block} {...props} />
        ) : (
          <div key={index} className="col-span-2 flex min-w-0 flex-col gap-1">
            <p className="wrap-anywhere text-muted text-xs">
              {block.label}
              {block.type === "table" && ` · ${formatCount(block.rows.length)}`}
            </p>
            <Content block={block} {...props} />
          </div>
        ),
      )}
    </div>
  );
}
