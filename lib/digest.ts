import { uint8ArrayToHex } from "uint8array-extras";

/** SHA-256, in hex. */
export async function digestOf(text: string): Promise<string> {
  return uint8ArrayToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))));
}
