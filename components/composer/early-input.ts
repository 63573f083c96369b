// The side panel's HTML has a plain field, so that nothing is lost of what is typed while the panel starts.

/** After this the panel shows some other screen than a chat. */
const PATIENCE_MS = 3_000;

const field = document.querySelector<HTMLTextAreaElement>("#early-input");

setTimeout(() => field?.value || field?.remove(), PATIENCE_MS);

/** Removes the field, and returns its text to the first caller. */
export function takeEarlyInput(): string {
  const text = field?.isConnected ? field.value : "";
  field?.remove();
  return text;
}
