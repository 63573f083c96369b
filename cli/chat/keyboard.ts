import { emitKeypressEvents, type Key as Keypress } from "node:readline";

export interface Key {
  /** Such as `return`, `up` or `ctrl+c`. `text` for what is typed or pasted. */
  name: string;
  text: string;
  /** It came by itself, as a key that a person presses does, and not in a paste or a burst. */
  alone: boolean;
}

const BRACKETED_PASTE = { on: "\x1b[?2004h", off: "\x1b[?2004l" };

function toKey({ name = "", sequence = "", ctrl, meta }: Keypress, alone: boolean): Key {
  if (/^\P{Cc}+$/u.test(sequence)) return { name: "text", text: sequence, alone };
  // Ctrl+J and Alt+Enter.
  if (name === "enter" || (name === "return" && meta)) return { name: "text", text: "\n", alone };
  return { name: `${ctrl ? "ctrl+" : ""}${meta && name !== "escape" ? "alt+" : ""}${name}`, text: "", alone };
}

const pasted = (text: string): Key => ({ name: "text", text: text.replace(/\r\n?/g, "\n"), alone: false });

/** Where a terminal does not mark a paste, it shows by a line break with more behind it. */
function readBurst(burst: Keypress[]): Key[] {
  const isPaste = burst.slice(0, -1).some(({ sequence }) => sequence === "\r");
  if (isPaste) return [pasted(burst.map(({ sequence }) => sequence).join(""))];
  return burst.map((press) => toKey(press, burst.length === 1));
}

/** Ink's own reader cannot tell a paste from keys. Returns a function that gives the terminal back as it was. */
export function readKeys(onKey: (key: Key) => void): () => void {
  const { stdin, stdout } = process;
  const burst: Keypress[] = [];
  let paste: string | undefined;
  const flush = (): void => readBurst(burst.splice(0)).forEach(onKey);

  const onKeypress = (_text: unknown, press: Keypress): void => {
    if (press.name === "paste-start") {
      flush();
      paste = "";
    } else if (press.name === "paste-end") {
      onKey(pasted(paste ?? ""));
      paste = undefined;
    } else if (paste !== undefined) paste += press.sequence ?? "";
    else if (burst.push(press) === 1) queueMicrotask(flush);
  };

  emitKeypressEvents(stdin);
  stdin.setRawMode(true).on("keypress", onKeypress);
  stdout.write(BRACKETED_PASTE.on);
  return () => {
    stdout.write(BRACKETED_PASTE.off);
    stdin.off("keypress", onKeypress).setRawMode(false).pause();
  };
}
