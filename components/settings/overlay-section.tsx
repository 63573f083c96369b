import { type KeyboardEvent, type ReactElement, useState } from "react";
import { Outcome, useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { formatShortcut, shortcutFromKeystroke } from "@/extension/overlay/shortcut";
import { type Settings, saveSettings, settingsSchema } from "@/extension/settings";
import { PerchError } from "@/lib/problem";
import { Card, Row, Section } from "./section";

const LAUNCHERS: Record<Settings["launcher"], string> = {
  "top-bar": "In the top bar",
  floating: "Floating",
  hidden: "Hidden",
};

/** The overlay takes its shortcut before the page does, so these would stop working in Phoenix. */
const EDITING_SHORTCUT = /^Mod\+[ACVXYZ]$|^Mod\+Shift\+[VZ]$/;

async function saveShortcut(shortcut: string | undefined): Promise<void> {
  if (!shortcut) throw new PerchError("invalid", "Hold Ctrl, ⌘ or Alt with the key, or press a function key.");
  if (EDITING_SHORTCUT.test(shortcut)) {
    throw new PerchError("invalid", `${formatShortcut(shortcut)} is needed for editing text. Press another shortcut.`);
  }
  await saveSettings({ shortcut });
}

function ShortcutRecorder({ shortcut }: { shortcut: string }): ReactElement {
  const [isRecording, setRecording] = useState(false);
  const action = useAction();
  const stop = (): void => {
    setRecording(false);
    action.reset();
  };
  const record = (event: KeyboardEvent): void => {
    if (!isRecording || /^(Tab|Control|Meta|Alt|AltGraph|Shift)$/.test(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") stop();
    else action.run(() => saveShortcut(shortcutFromKeystroke(event)).then(stop));
  };
  const label = isRecording ? "Press keys…" : formatShortcut(shortcut);
  return (
    <div className="flex flex-col gap-1">
      <Row title="Shortcut" detail={isRecording ? "Esc cancels." : "Click it to record another."}>
        <Button aria-label={`Shortcut: ${label}`} onClick={() => setRecording(true)} onKeyDown={record} onBlur={stop}>
          <kbd className="font-mono text-xs">{label}</kbd>
        </Button>
      </Row>
      <Outcome of={action} />
    </div>
  );
}

export function OverlaySection({ settings }: { settings: Settings }): ReactElement {
  return (
    <Section title="Overlay" summary="The same chat, in a frame over the Phoenix page.">
      <Card>
        <Row title="Launcher" detail="The button on the page.">
          <Select
            aria-label="Launcher"
            value={settings.launcher}
            onChange={(event) => saveSettings({ launcher: settingsSchema.shape.launcher.parse(event.target.value) })}
          >
            {Object.entries(LAUNCHERS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Row>
        <ShortcutRecorder shortcut={settings.shortcut} />
      </Card>
    </Section>
  );
}
