import { MAX_IMPORT_BYTES } from "@/chat/limits";
import type { ChatListing } from "@/chat/types";
import { download } from "@/components/ui/download";
import { engine } from "@/extension/hub/view-link";
import { megabytes } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";

const EXTENSIONS = { markdown: "md", json: "json" };

export async function exportChat({ id, title }: ChatListing, format: keyof typeof EXTENSIONS): Promise<void> {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]{1,24}/gu) ?? ["chat"];
  download(`${words.slice(0, 8).join("-")}.${EXTENSIONS[format]}`, await engine.exportChat(id, format));
}

/** Resolves with the id of the new chat. */
export async function importChat(phoenix: string, file: File): Promise<string> {
  if (file.size > MAX_IMPORT_BYTES) {
    throw new PerchError(
      "invalid",
      `${file.name} is too large: a chat to import can be ${megabytes(MAX_IMPORT_BYTES)} at most.`,
    );
  }
  return engine.importChat(phoenix, await file.text());
}
