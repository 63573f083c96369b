import { database } from "./database";

export async function readProjectNotes(phoenix: string, projectId: string): Promise<string> {
  return (await database.notes.get([phoenix, projectId]))?.text ?? "";
}

export async function saveProjectNotes(phoenix: string, projectId: string, text: string): Promise<void> {
  await database.notes.put({ phoenix, projectId, text });
}
