const DATA_URL = /data:([\w.+-]{1,40}\/[\w.+-]{1,80})(?:;[\w-]{1,20}=[\w.-]{1,80}){0,4};base64,([A-Za-z0-9+/]+=*)/g;
const LONG_WORD = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{500}[A-Za-z0-9+/]*=*/g;

export const MEDIA_NOTE = /\[(?:image|audio|video|file|document)\b[^\]\n]{0,200}\]/g;

export function mediaNote(type: string, base64: string): string {
  const bytes = Math.floor((base64.length * 3) / 4);
  if (bytes < 1000) return `[${type}, ${bytes} bytes]`;
  return `[${type}, ${bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`}]`;
}

/** Replaces data URLs and bare base64 with a note of their type and size. */
export function withoutMedia(text: string): string {
  return text
    .replace(DATA_URL, (_url, type: string, data: string) => mediaNote(type, data))
    .replace(LONG_WORD, (word) => (isBase64(word) ? mediaNote("base64 data", word) : word));
}

/** A long number, a hex string, a DNA sequence or a model stuck on one word is text to be read. */
function isBase64(word: string): boolean {
  return /[a-z]/.test(word) && /[A-Z]/.test(word) && /[\d+/]/.test(word);
}
