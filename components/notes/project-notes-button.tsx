import { useLiveQuery } from "dexie-react-hooks";
import { NotebookPen } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Field, Form } from "@/components/setup/form";
import { useAction } from "@/components/setup/use-action";
import { Button, IconButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/input";
import { MAX_NOTES_LENGTH, readProjectNotes, saveProjectNotes } from "@/extension/project-notes";
import { formatCount } from "@/lib/words";

interface Project {
  phoenix: string;
  projectId: string;
  projectName: string;
}

interface Draft {
  /** The project that the dialog was opened on: the page can move to another while the user types. */
  project: Project;
  text: string;
}

export function ProjectNotesButton(project: Project): ReactElement {
  const { phoenix, projectId } = project;
  const saved = useLiveQuery(() => readProjectNotes(phoenix, projectId), [phoenix, projectId]);
  const [isOpen, setOpen] = useState(false);
  // It outlives the dialog, so that a stray Esc or click beside it loses nothing.
  const [draft, setDraft] = useState<Draft>();
  const action = useAction();

  const open = async (): Promise<void> => {
    if (draft?.project.phoenix !== phoenix || draft.project.projectId !== projectId) {
      setDraft({ project, text: await readProjectNotes(phoenix, projectId) });
    }
    setOpen(true);
  };
  const discard = (): void => {
    setOpen(false);
    setDraft(undefined);
    action.reset();
  };
  const save = async ({ project, text }: Draft): Promise<void> => {
    await saveProjectNotes(project.phoenix, project.projectId, text);
    discard();
  };

  return (
    <>
      <IconButton
        icon={NotebookPen}
        label="Project notes"
        className={saved ? "text-accent!" : undefined}
        onClick={open}
      />
      {isOpen && draft && (
        <Dialog
          title={`Notes on ${draft.project.projectName}`}
          onClose={draft.text === saved ? discard : () => setOpen(false)}
        >
          <Form
            action={action}
            onSubmit={() => save(draft)}
            buttons={
              <>
                <Button type="submit" variant="primary">
                  Save
                </Button>
                <Button onClick={discard}>Cancel</Button>
              </>
            }
          >
            <Field
              label="What is this app for, and what counts as a failure?"
              hint={`${formatCount(draft.text.length)} of ${formatCount(MAX_NOTES_LENGTH)} characters. Kept in this browser, and sent to the model when you ask from this project.`}
            >
              <TextArea
                rows={10}
                value={draft.text}
                placeholder="A support agent for an airline. Changing a booking before the customer confirms is a failure, even if every span is OK."
                onChange={(event) => setDraft({ ...draft, text: event.target.value })}
              />
            </Field>
          </Form>
        </Dialog>
      )}
    </>
  );
}
