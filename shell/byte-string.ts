/** just-bash's pipes carry bytes as strings of one character per byte. */

const CHUNK_LENGTH = 8192;

function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

export function bytesToByteString(bytes: Uint8Array): string {
  let result = "";
  for (let start = 0; start < bytes.length; start += CHUNK_LENGTH) {
    result += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + CHUNK_LENGTH));
  }
  return result;
}

export function textToByteString(text: string): string {
  return isAscii(text) ? text : bytesToByteString(new TextEncoder().encode(text));
}

export function byteStringToText(byteString: string): string {
  if (isAscii(byteString)) return byteString;
  const bytes = new Uint8Array(byteString.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = byteString.charCodeAt(index);
  return new TextDecoder().decode(bytes);
}
