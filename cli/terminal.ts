import { showControlCharacters } from "@/lib/text";

export const CLEAR_LINE = "\r\x1b[K";

/** A pipe or a file gets the exact text. A reader that has left, such as `head`, is no failure. */
function writerTo(stream: NodeJS.WriteStream): (text: string) => void {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  return (text) => void stream.write(stream.isTTY ? showControlCharacters(text) : text);
}

export const print = writerTo(process.stdout);
export const printError = writerTo(process.stderr);
