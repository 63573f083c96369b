import { Dexie, type Table } from "dexie";
import type { Credentials, ProviderId } from "@/agent/models";
import type { Change, ChangeBody } from "@/changes/change";
import type { FileVersion } from "@/chat/store";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import type { Finding, Scan, ScanBody } from "@/jobs/scan/types";

/** IndexedDB of the extension's own origin, which neither a content script nor a page can open. */
class PerchDatabase extends Dexie {
  declare settings: Table<{ key: string; value: unknown }, string>;
  declare credentials: Table<Credentials & { provider: ProviderId }, ProviderId>;
  declare notes: Table<{ phoenix: string; projectId: string; text: string }, [string, string]>;
  declare chats: Table<ChatRecord, string>;
  declare messages: Table<{ chatId: string; position: number; message: ChatMessage }, [string, number]>;
  /** What was said, apart from tool output and context, so that a search reads little. */
  declare texts: Table<{ chatId: string; position: number; text: string }, [string, number]>;
  declare files: Table<FileVersion & { chatId: string }, [string, number, string]>;
  declare changes: Table<Change, string>;
  declare changeBodies: Table<ChangeBody, string>;
  declare scans: Table<Scan, string>;
  declare scanBodies: Table<ScanBody, string>;
  declare findings: Table<{ scanId: string; savedAt: number; finding: Finding }, [string, string]>;
  declare scanExtras: Table<{ scanId: string; name: string; value: unknown }, [string, string]>;
  /** The latest answers of sources that may be out of reach. */
  declare lastGood: Table<unknown, string>;

  constructor() {
    super("perch");
    this.version(1).stores({
      settings: "key",
      credentials: "provider",
      notes: "[phoenix+projectId]",
      chats: "id, [phoenix+updatedAt]",
      messages: "[chatId+position]",
      texts: "[chatId+position]",
      files: "[chatId+position+path]",
      changes: "id, phoenix, chatId",
      changeBodies: "",
      scans: "id",
      scanBodies: "",
      findings: "[scanId+finding.id], scanId, finding.key",
      scanExtras: "[scanId+name], scanId",
      lastGood: "",
    });
  }

  async clearAll(): Promise<void> {
    await this.transaction("rw", this.tables, () => Promise.all(this.tables.map((table) => table.clear())));
  }
}

export const database = new PerchDatabase();
