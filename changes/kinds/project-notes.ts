import { z } from "zod";
import { type ChangeContext, defineChange, type ProjectNotes } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { findProject } from "@/phoenix/listing/projects";

function notesOf({ notes }: ChangeContext): ProjectNotes {
  return notes ?? refuse("Project notes are kept in the browser extension, so they cannot be changed from here.");
}

/** What stands before and after `lines`, or all of the notes if they do not have them. */
const around = (notes: string, lines: string): string[] => `\n${notes}\n`.split(`\n${lines}\n`);

export default defineChange({
  summary: "Adds to the user's notes on a project, which every later chat about it reads",
  help: `{"project": name or id, "add": a fact or rule worth keeping, in a line or two}. They are kept in this browser, not in Phoenix.
  propose project-notes '{"project": "shop", "add": "Refunds over $200 need a manager."}'`,
  schema: z.strictObject({ project: z.string(), add: z.string().trim().min(1) }),
  local: true,

  async preview({ project: nameOrId, add }, context) {
    const { id, name } = await findProject(context.phoenix, nameOrId);
    const before = await notesOf(context).read(id);
    if (around(before, add).length > 1) refuse("The notes say that already.");
    return {
      title: `Add to your notes on project "${name}"`,
      blocks: [{ type: "diff", label: "Added at the end", before: "", after: add, editAt: ["add"] }],
      plan: { projectId: id, add },
    };
  },

  async apply({ projectId, add }, context) {
    const notes = notesOf(context);
    const before = await notes.read(projectId);
    if (around(before, add).length === 1) await notes.save(projectId, `${before}\n${add}`.trim());
    return { text: "Later chats about this project will read it.", receipt: undefined };
  },

  async undo({ projectId, add }, _receipt, context) {
    const notes = notesOf(context);
    const pieces = around(await notes.read(projectId), add);
    if (pieces.length === 1) refuse("That text has been edited or removed since.");
    await notes.save(projectId, pieces.join("\n").trim());
  },
});
