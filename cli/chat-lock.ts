import { readdir, rm, stat, writeFile } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
import { attempt } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import { explain, makeFolder, PRIVATE_FILE, unlessMissing } from "./state-folder";

const MARK = /^open-in-(\d+)$/;
const OWN_MARK = `open-in-${process.pid}`;

/** A mark from before the machine started names some other process by now. */
async function isHeld(mark: string, pid: number): Promise<boolean> {
  const markedAt = (await stat(mark).catch(unlessMissing))?.mtimeMs ?? 0;
  return markedAt > Date.now() - uptime() * 1000 && attempt(() => process.kill(pid, 0))[1] === true;
}

/** Each process leaves its mark before it looks for others', so two can never both find none. */
export async function lockChat(folder: string): Promise<void> {
  await makeFolder(folder);
  await writeFile(join(folder, OWN_MARK), "", PRIVATE_FILE).catch(explain);
  for (const name of await readdir(folder)) {
    const pid = Number(MARK.exec(name)?.[1]);
    if (!pid || name === OWN_MARK) continue;
    if (await isHeld(join(folder, name), pid)) {
      await unlockChat(folder);
      throw new PerchError("invalid", `That chat is open in another terminal (process ${pid}). Leave it there first.`);
    }
    await rm(join(folder, name), { force: true });
  }
}

export function unlockChat(folder: string): Promise<void> {
  return rm(join(folder, OWN_MARK), { force: true });
}
