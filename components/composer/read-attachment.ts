import { sumBy } from "es-toolkit";
import { uint8ArrayToBase64 } from "uint8array-extras";
import { isImage, MAX_ATTACHMENT_BYTES, MAX_IMAGE_BYTES } from "@/chat/limits";
import type { Attachment } from "@/chat/types";
import { formatSize } from "@/components/files/format-size";
import { PerchError } from "@/lib/problem";

const MAX_FILES = 20;
/** Claude refuses an image with a longer side, such as a screenshot of a whole page. */
const MAX_IMAGE_SIDE = 8_000;

export const ATTACHMENT_LIMITS = `Up to ${formatSize(MAX_ATTACHMENT_BYTES)} a message, and ${formatSize(MAX_IMAGE_BYTES)} an image`;

export interface PendingFile {
  id: string;
  size: number;
  attachment: Attachment;
}

function refuse(file: { name: string }, reason: string): never {
  throw new PerchError("invalid", `${file.name} was not attached: ${reason}`);
}

export function checkRoom(file: { name: string; size: number }, attached: PendingFile[]): void {
  if (attached.length >= MAX_FILES) refuse(file, `a message holds ${MAX_FILES} files. Send it with the next one.`);
  if (file.size + sumBy(attached, ({ size }) => size) <= MAX_ATTACHMENT_BYTES) return;
  const fix = file.size > MAX_ATTACHMENT_BYTES ? "Split it or keep fewer rows." : "Send it with the next one.";
  refuse(file, `it is ${formatSize(file.size)}, and a message holds ${formatSize(MAX_ATTACHMENT_BYTES)}. ${fix}`);
}

export async function readAttachment(file: File): Promise<PendingFile> {
  checkRoom(file, []);
  if (isImage(file.type) && file.size > MAX_IMAGE_BYTES) {
    refuse(file, `it is ${formatSize(file.size)}, and an image can be ${formatSize(MAX_IMAGE_BYTES)}. Scale it down.`);
  }
  const buffer = await file.arrayBuffer().catch(() => refuse(file, "it is a folder, or cannot be read. Pick a file."));
  const bytes = new Uint8Array(buffer);
  if (bytes.length === 0) refuse(file, "it is empty.");
  if (isImage(file.type)) {
    // A provider would refuse a broken image, and with it every later message of the chat.
    const bitmap = await createImageBitmap(file).catch(() => refuse(file, "the image is damaged. Save it again."));
    const side = Math.max(bitmap.width, bitmap.height);
    bitmap.close();
    if (side > MAX_IMAGE_SIDE) refuse(file, `a side is ${side} pixels, and can be ${MAX_IMAGE_SIDE}. Crop it.`);
  } else if (!isText(bytes)) {
    refuse(file, "it is not UTF-8 text, nor a PNG, JPEG, GIF or WebP image. Save a spreadsheet as CSV UTF-8.");
  }
  const attachment = { name: file.name, mediaType: file.type || "text/plain", base64: uint8ArrayToBase64(bytes) };
  return { id: crypto.randomUUID(), size: file.size, attachment };
}

function isText(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
