import { sumBy } from "es-toolkit";
import { base64ToUint8Array } from "uint8array-extras";
import { megabytes } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";
import type { BriefingSection } from "@/page/briefing";
import { chipsOf } from "@/page/chips";
import type { Files } from "@/shell/types";
import { type Skill, skillAsText } from "@/skills/skill";
import { isImage, MAX_ATTACHMENT_BYTES, MAX_IMAGE_BYTES } from "./limits";
import { newMessage } from "./messages";
import type { Attachment, ChatMessage, UserInput } from "./types";
import { freePath } from "./workspace";

const sizeOf = ({ base64 }: Attachment): number => Math.floor((base64.length * 3) / 4) - 2;

export function checkInput({ text, page, attachments = [] }: UserInput, phoenix: string): void {
  if (text.trim() === "" && attachments.length === 0) throw new PerchError("invalid", "The message is empty.");
  if (page && page.baseUrl !== phoenix) {
    throw new PerchError("invalid", `This chat belongs to ${phoenix}. Start a new chat for ${page.baseUrl}.`);
  }
  if (sumBy(attachments, sizeOf) > MAX_ATTACHMENT_BYTES) {
    throw new PerchError(
      "invalid",
      `A message can bring ${megabytes(MAX_ATTACHMENT_BYTES)} of files. Send them one by one.`,
    );
  }
  const largeImage = attachments.find(
    (attachment) => isImage(attachment.mediaType) && sizeOf(attachment) > MAX_IMAGE_BYTES,
  );
  if (largeImage) {
    throw new PerchError(
      "invalid",
      `${largeImage.name} is over the ${megabytes(MAX_IMAGE_BYTES)} limit for an image. Scale it down.`,
    );
  }
}

/** The message to store, the files that it brings to the workspace, and the skill that it starts. */
export function composeUserMessage(
  input: UserInput,
  workspace: Files,
  skills: readonly Skill[],
): { message: ChatMessage; files: Files; skill?: Skill } {
  const { text, page, mentions, attachments = [] } = input;
  const files = new Map<string, Uint8Array>();
  for (const { name, base64 } of attachments) {
    files.set(freePath(new Map([...workspace, ...files]), "attachments", name), base64ToUint8Array(base64));
  }
  const saved = [...files].map(([path, content]) => ({ path, size: content.length }));

  const enclosures: BriefingSection[] = [];
  const skillName = /^\s*\/(\S+)/.exec(text)?.[1]?.toLowerCase();
  const skill = skills.find(({ name }) => name === skillName);
  if (skill) enclosures.push({ key: "loaded_skill", text: `${skill.name}\n\n${skillAsText(skill)}` });
  if (saved.length > 0) {
    enclosures.push({ key: "attachments", text: saved.map(({ path, size }) => `${path} (${size} bytes)`).join("\n") });
  }

  const images = attachments
    .filter(({ mediaType }) => isImage(mediaType))
    .map(({ name, mediaType, base64 }) => ({
      type: "file" as const,
      filename: name,
      mediaType,
      url: `data:${mediaType};base64,${base64}`,
    }));
  const metadata = { chips: page && chipsOf(page), mentions, attachments: saved, enclosures };
  return { message: newMessage("user", [{ type: "text", text }, ...images], metadata), files, skill };
}
