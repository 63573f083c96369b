/** All control characters but tab and the end of a line, and the marks that reorder text. */
const CONTROL_CHARACTERS = /(?!\t|\r?\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from traces could otherwise move the cursor, rewrite the screen or fill the clipboard. */
export function showControlCharacters(text: string): string {
  return text.replace(CONTROL_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A pipe or a file gets the exact text. A reader that has left, such as `head`, is no failure. */
function writerTo(stream: NodeJS.WriteStream): (text: string) => void {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  return (text) => void stream.write(stream.isTTY ? showControlCharacters(text) : text);
}

export const print = writerTo(process.stdout);
export const printError = writerTo(process.stderr);
