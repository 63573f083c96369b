import { type ClipboardEvent, useEffect, useEffectEvent, useState } from "react";
import { toProblem } from "@/lib/problem";
import { changeExtras } from "./extras";
import { checkRoom, readAttachment } from "./read-attachment";

/** Characters. A longer paste is data, which belongs in the workspace and not in the prompt. */
const LONG_PASTE_LENGTH = 10_000;

export interface Attaching {
  /** A file is still being read, so a message sent now would go without it. */
  isReading: boolean;
  isDragging: boolean;
  attach(files: File[]): Promise<void>;
  onPaste(event: ClipboardEvent): void;
}

/** Takes files that are picked, pasted, or dropped anywhere on the view. */
export function useAttaching(chatId: string, onRefusals: (messages: string[]) => void): Attaching {
  const [reading, setReading] = useState(0);
  const [isDragging, setDragging] = useState(false);

  async function attach(files: File[]): Promise<void> {
    const refusals: string[] = [];
    setReading((count) => count + 1);
    for (const file of files) {
      try {
        const pending = await readAttachment(file);
        changeExtras(chatId, (extras) => {
          checkRoom(file, extras.files);
          return { files: [...extras.files, pending] };
        });
      } catch (error) {
        refusals.push(toProblem(error).message);
      }
    }
    setReading((count) => count - 1);
    onRefusals(refusals);
  }

  function onPaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData;
    const text = event.clipboardData.getData("text/plain");
    // Spreadsheets put a picture of the copied cells beside their text.
    if (files.length > 0 && !(text && types.includes("text/html"))) void attach([...files]);
    else if (text.length > LONG_PASTE_LENGTH) void attach([new File([text], "pasted.txt", { type: "text/plain" })]);
    else return;
    event.preventDefault();
  }

  const onDrag = useEffectEvent((event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop") void attach([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const mounted = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, (event) => onDrag(event), { signal: mounted.signal });
    }
    return () => mounted.abort();
  }, []);

  return { isReading: reading > 0, isDragging, attach, onPaste };
}
