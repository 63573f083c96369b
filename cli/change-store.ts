import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Change, ChangeBody, ChangeStore } from "@/changes/change";
import { checkFormat, FORMAT_VERSION, listFolders, readJson, writeJson } from "./state-folder";

/** It names its body's file, so that one rename puts both in place. */
interface Cover {
  version: number;
  change: Change;
  bodyFile: string;
}

/** A folder for each change. Only the process that has its chat open writes to it. */
export function diskChangeStore(directory: string): ChangeStore {
  const inChange = (id: string, file = ""): string => join(directory, "changes", id, file);
  const readCover = (id: string): Promise<Cover | undefined> => readJson(inChange(id, "change.json"));
  /** Every turn lists its chat's changes, and need not read those of other chats again. */
  const chatOf = new Map<string, string>();

  return {
    async load(id) {
      const cover = await readCover(id);
      if (!cover) return undefined;
      checkFormat(cover, "change");
      const body = await readJson<ChangeBody>(inChange(id, cover.bodyFile));
      return body && { change: cover.change, body };
    },
    async save(change, body) {
      const earlier = (await readCover(change.id))?.bodyFile;
      const bodyFile = body || !earlier ? `body-${crypto.randomUUID()}.json` : earlier;
      if (body) await writeJson(inChange(change.id, bodyFile), body);
      await writeJson(inChange(change.id, "change.json"), {
        version: FORMAT_VERSION,
        change,
        bodyFile,
      } satisfies Cover);
      if (body && earlier) await rm(inChange(change.id, earlier), { force: true });
    },
    async list({ phoenix, chatId }) {
      const found: Change[] = [];
      const mayBelong = (id: string): boolean => chatId === undefined || (chatOf.get(id) ?? chatId) === chatId;
      for (const id of (await listFolders(inChange(""))).filter(mayBelong)) {
        const cover = await readCover(id);
        if (cover?.version !== FORMAT_VERSION) continue;
        chatOf.set(id, cover.change.chatId);
        if (cover.change.phoenix === phoenix && mayBelong(id)) found.push(cover.change);
      }
      return found;
    },
    async delete(ids) {
      for (const id of ids) await rm(inChange(id), { recursive: true, force: true });
    },
  };
}
