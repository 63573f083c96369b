import { MEGABYTE } from "@/lib/bytes";

/** All attachments of one message. In base64 they must fit the 64 MiB of one extension message. */
export const MAX_ATTACHMENT_BYTES = 32 * MEGABYTE;

/** An image goes to the model, and providers refuse more than 5 MB of base64. */
export const MAX_IMAGE_BYTES = 3.5 * MEGABYTE;

/** The images of one request. In base64 they leave room for the text in Gemini's 20 MB, the least that a provider takes. */
export const MAX_REQUEST_IMAGE_BYTES = 12 * MEGABYTE;

/** With more in a request, Claude refuses any that is over 2,000 pixels a side. */
export const MAX_REQUEST_IMAGES = 20;

export const MAX_IMPORT_BYTES = 48 * MEGABYTE;

export const MAX_TITLE_LENGTH = 80;

/** Past this many uncached tokens in one turn, Perch asks whether to go on. */
export const DEFAULT_TURN_TOKENS = 1_000_000;

/** Renewals in the time that a lease lasts, so that a lost one does no harm. */
export const RENEWALS_PER_LEASE = 4;

/** The kinds of image that go to the model. Any other is a file like the rest. */
export function isImage(mediaType: string): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(mediaType);
}
