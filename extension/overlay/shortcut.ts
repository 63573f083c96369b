/** The part of a `KeyboardEvent` that a shortcut depends on. */
export type Keystroke = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const onMac = (): boolean => navigator.platform.startsWith("Mac");

const MODIFIER_KEYS = ["Control", "Meta", "Alt", "AltGraph", "Shift"];
const MAC_SYMBOLS: Record<string, string> = { Mod: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧" };

/** A letter goes by the layout. Where Option, Shift or another script has changed the character, by its place. */
function keyName({ key, code }: Keystroke): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const [, character] = /^(?:Key|Digit)(.)$/.exec(code) ?? [];
  if (character && !/^[,.;'/]$/.test(key)) return character;
  return /^[ +]$|^Dead$/.test(key) ? code : key;
}

/**
 * The setting's text for a keystroke, such as `Mod+Shift+K`. Undefined for a modifier alone, and for a keystroke
 * that is plain typing or moves the focus: a shortcut needs Ctrl, ⌘ or Alt, or is a function key.
 */
export function shortcutFromKeystroke(keystroke: Keystroke, isMac = onMac()): string | undefined {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = keystroke;
  if (MODIFIER_KEYS.includes(key) || !(ctrlKey || metaKey || altKey || /^F\d+$/.test(key))) return undefined;
  const held = isMac ? { Mod: metaKey, Ctrl: ctrlKey } : { Mod: ctrlKey, Meta: metaKey };
  const modifiers = Object.entries({ ...held, Alt: altKey, Shift: shiftKey }).filter(([, isHeld]) => isHeld);
  return [...modifiers.map(([name]) => name), keyName(keystroke)].join("+");
}

export function matchesShortcut(shortcut: string, keystroke: Keystroke, isMac = onMac()): boolean {
  return shortcutFromKeystroke(keystroke, isMac) === shortcut;
}

/** As the platform writes it: `⌘I` or `Ctrl+I`. */
export function formatShortcut(shortcut: string, isMac = onMac()): string {
  const parts = shortcut.split("+");
  return isMac ? parts.map((part) => MAC_SYMBOLS[part] ?? part).join("") : shortcut.replace("Mod", "Ctrl");
}
