import clsx from "clsx";
import { get, set } from "es-toolkit/compat";
import { type ReactElement, useMemo } from "react";
import type { Change } from "@/changes/change";
import type { PayloadPath, PreviewBlock } from "@/changes/preview";
import { Outcome, useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/input";
import { engine } from "@/extension/hub/view-link";
import { PerchError, toProblem } from "@/lib/problem";
import { Blocks, type RenderEditor } from "./blocks";
import { type Draft, useCardState } from "./card-state";
import { TextButton } from "./texts";

/** Typing in a longer text would lag. */
const MAX_EDITED_LENGTH = 200_000;

const isJson = (value: unknown): boolean => value !== undefined && value !== null && typeof value !== "string";
const valueAt = (payload: unknown, path: PayloadPath): unknown => (path.length > 0 ? get(payload, path) : payload);

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new PerchError("invalid", `That is not valid JSON: ${toProblem(error).message}`);
  }
}

function editedPayload({ payload, texts }: Draft): unknown {
  const edited = { payload: structuredClone(payload) };
  for (const [key, text] of Object.entries(texts)) {
    const path: PayloadPath = JSON.parse(key);
    set(edited, ["payload", ...path], isJson(valueAt(payload, path)) ? parseJson(text) : text);
  }
  return edited.payload;
}

function hasEditableText(block: PreviewBlock): boolean {
  return (block.type === "fields" ? block.fields : [block]).some((part) => "editAt" in part && part.editAt);
}

export async function startDraft(id: string, blocks: PreviewBlock[]): Promise<Draft> {
  return { payload: await engine.readPayload(id), texts: {}, asJson: !blocks.some(hasEditableText) };
}

interface EditorProps {
  label: string;
  value: unknown;
  typed: string | undefined;
  onType(text: string): void;
}

function Editor({ label, value, typed, onType }: EditorProps): ReactElement {
  const original = useMemo(() => (isJson(value) ? JSON.stringify(value, null, 2) : String(value)), [value]);
  if (original.length > MAX_EDITED_LENGTH)
    return <p className="text-muted">This is too long to edit here. Reject it, and say what should be different.</p>;
  return (
    <TextArea
      aria-label={label}
      rows={1}
      spellCheck={!isJson(value)}
      value={typed ?? original}
      onChange={({ target }) => onType(target.value)}
      className={clsx("field-sizing-content block max-h-[50vh] resize-none", isJson(value) && "font-mono text-xs")}
    />
  );
}

interface EditFormProps {
  change: Change;
  blocks: PreviewBlock[];
  draft: Draft;
}

/** Saving only previews the change again: it is still to be accepted. */
export function EditForm({ change: { id, phoenix }, blocks, draft }: EditFormProps): ReactElement {
  const [, update] = useCardState(id);
  const action = useAction();
  const editor: RenderEditor = (label, path, shown) => (
    <Editor
      label={label}
      value={valueAt(draft.payload, path) ?? shown}
      typed={draft.texts[JSON.stringify(path)]}
      onType={(text) => update({ draft: { ...draft, texts: { ...draft.texts, [JSON.stringify(path)]: text } } })}
    />
  );

  async function save(): Promise<void> {
    await engine.editChange(id, editedPayload(draft));
    update({ draft: undefined });
  }

  async function switchToJson(): Promise<void> {
    update({ draft: { ...draft, payload: editedPayload(draft), texts: {}, asJson: true } });
  }

  return (
    <>
      {draft.asJson ? editor("The change, as JSON", [], "") : <Blocks {...{ phoenix, blocks, editor }} />}
      <Outcome of={action} />
      <div className="flex flex-wrap items-center gap-1.5">
        <Button variant="primary" disabled={action.busy} onClick={() => action.run(save)}>
          Preview
        </Button>
        <Button className="mr-auto" onClick={() => update({ draft: undefined })}>
          Cancel
        </Button>
        {!draft.asJson && <TextButton onClick={() => action.run(switchToJson)}>Edit as JSON</TextButton>}
      </div>
    </>
  );
}
