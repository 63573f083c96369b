import { base64ToUint8Array } from "uint8array-extras";
import { engine } from "@/extension/hub/view-link";

export async function readWorkspaceFile(chatId: string, path: string): Promise<Uint8Array<ArrayBuffer>> {
  return base64ToUint8Array(await engine.readFile(chatId, path));
}
