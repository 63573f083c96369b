import { PerchError } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import { database } from "./database";

/** Notes go to the model with the project's context, so they are kept to about 2,000 tokens. */
export const MAX_NOTES_LENGTH = 8000;

export async function readProjectNotes(phoenix: string, projectId: string): Promise<string> {
  return (await database.notes.get([phoenix, projectId]))?.text ?? "";
}

/** Blank text removes the notes. */
export async function saveProjectNotes(phoenix: string, projectId: string, typed: string): Promise<void> {
  const text = typed.trim();
  if (text.length > MAX_NOTES_LENGTH) {
    const excess = formatCount(text.length - MAX_NOTES_LENGTH);
    throw new PerchError("invalid", `These notes are ${excess} characters over the limit. Shorten them, then save.`);
  }
  if (text) await database.notes.put({ phoenix, projectId, text });
  else await database.notes.delete([phoenix, projectId]);
}
