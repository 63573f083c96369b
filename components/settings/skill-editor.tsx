import { type ReactElement, useRef, useState } from "react";
import { Field, Form } from "@/components/setup/form";
import { useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/input";
import { updateSettings } from "@/extension/settings";
import { PerchError } from "@/lib/problem";
import { formatSkill, parseSkill } from "@/skills/parse-skill";
import type { Skill } from "@/skills/skill";
import { readSkillFolder } from "@/skills/skill-folder";
import { putNamed } from "./named-list";
import { SkillFiles } from "./skill-files";

const EXAMPLE = `---
name: refund-policy
description: Checks a trace against our refund rules. Use when asked whether a refund was right.
---

1. Read the trace…`;

function PickButton({ folder, onPick }: { folder?: boolean; onPick(files: File[]): void }): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()}>{folder ? "Choose a folder" : "Choose a file"}</Button>
      <input
        ref={input}
        hidden
        type="file"
        {...(folder ? { webkitdirectory: "" } : { accept: ".md,.markdown,.txt" })}
        onChange={({ target }) => {
          if (target.files?.length) onPick([...target.files]);
          // So that picking the same file again, once corrected, is a change.
          target.value = "";
        }}
      />
    </>
  );
}

export function SkillEditor({ saved, onClose }: { saved?: Skill; onClose(): void }): ReactElement {
  const savedMarkdown = saved ? formatSkill(saved) : "";
  const [markdown, setMarkdown] = useState(savedMarkdown);
  const [files, setFiles] = useState(saved?.files ?? {});
  const [isDiscarding, setDiscarding] = useState(false);
  const action = useAction();

  const load = async (picked: File[]): Promise<string | undefined> => {
    const folder = await readSkillFolder(
      picked.map((file) => ({ path: file.webkitRelativePath || file.name, content: file })),
    );
    setMarkdown(folder.markdown);
    // A SKILL.md alone says nothing of the skill's other files.
    if (picked[0]?.webkitRelativePath) setFiles(folder.files);
    return folder.skipped.length > 0 ? `Left out, as they are not UTF-8 text: ${folder.skipped.join(", ")}` : undefined;
  };
  const save = async (): Promise<void> => {
    const skill = parseSkill(markdown, files);
    if (skill.name === "compact") {
      throw new PerchError("invalid", "/compact is a command. Give the skill another name.");
    }
    await updateSettings(({ skills }) => ({ skills: putNamed(skills, skill, saved?.name) }));
    onClose();
  };
  const pick = (picked: File[]): void => action.run(() => load(picked));

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : "Add a skill"}
      onClose={markdown === savedMarkdown ? onClose : () => setDiscarding(true)}
    >
      <div className="flex flex-wrap gap-2">
        <PickButton onPick={pick} />
        <PickButton folder onPick={pick} />
      </div>
      <Form
        action={action}
        onSubmit={save}
        buttons={
          <Button type="submit" variant="primary">
            Save
          </Button>
        }
      >
        <Field label="SKILL.md" hint="Paste it here, or choose it. A folder brings its scripts and references too.">
          <TextArea
            rows={14}
            className="font-mono text-xs"
            spellCheck={false}
            placeholder={EXAMPLE}
            value={markdown}
            onChange={({ target }) => setMarkdown(target.value)}
          />
        </Field>
        <SkillFiles files={files} />
      </Form>
      {isDiscarding && (
        <ConfirmDialog
          title="Discard your changes?"
          action="Discard"
          onConfirm={async () => onClose()}
          onClose={() => setDiscarding(false)}
          text="They have not been saved."
        />
      )}
    </Dialog>
  );
}
