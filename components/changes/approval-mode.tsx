import clsx from "clsx";
import { Check, ShieldCheck, Zap } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import type { ChatRecord } from "@/chat/types";
import { Banner } from "@/components/app/banner";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { reportError } from "@/components/ui/toast";
import { useRules } from "@/components/use-rules";
import { engine } from "@/extension/hub/view-link";
import { effective, whyForbidden } from "@/lib/rules";
import { useIsCovered } from "./frame-cover";

/** Elsewhere than on a Mac, the browser keeps Ctrl+T for a new tab. */
const MODIFIER = navigator.platform.startsWith("Mac") ? "Ctrl" : "Alt";

const MODES = [
  { bypass: false, name: "Manual", text: "Every change waits for you." },
  { bypass: true, name: "Bypass", text: "Changes that can be undone are applied at once." },
];

function setBypass(chatId: string, bypass: boolean): void {
  if (bypass && useIsCovered.getState()) reportError("The page covers Perch. Move it clear, or use the side panel.");
  else engine.configure(chatId, { bypass }).catch(reportError);
}

function isModeKey({ isTrusted, repeat, code, ctrlKey, altKey, metaKey, shiftKey }: KeyboardEvent): boolean {
  const isHeld = MODIFIER === "Ctrl" ? ctrlKey && !altKey : altKey && !ctrlKey;
  return isTrusted && !repeat && code === "KeyT" && isHeld && !metaKey && !shiftKey;
}

/** For the input's row of controls. */
export function ApprovalMode({ chat }: { chat: ChatRecord }): ReactElement {
  const { id } = chat;
  const forbidden = whyForbidden(useRules(), "bypass");
  const bypass = chat.bypass && !forbidden;
  useEffect(() => {
    const cycle = (event: KeyboardEvent): void => {
      if (!isModeKey(event)) return;
      event.preventDefault();
      if (forbidden) reportError(forbidden);
      else setBypass(id, !bypass);
    };
    addEventListener("keydown", cycle);
    return () => removeEventListener("keydown", cycle);
  }, [id, bypass, forbidden]);

  const trigger = (
    <IconButton
      icon={bypass ? Zap : ShieldCheck}
      label={`Approvals: ${bypass ? "Bypass" : "Manual"}`}
      aria-keyshortcuts={`${MODIFIER === "Ctrl" ? "Control" : MODIFIER}+T`}
      className={clsx(bypass && "bg-warning/15 text-warning!")}
    />
  );
  return (
    <Menu trigger={trigger}>
      {MODES.map((mode) => (
        <MenuItem
          key={mode.name}
          role="menuitemradio"
          aria-checked={mode.bypass === bypass}
          disabled={mode.bypass && forbidden !== undefined}
          onSelect={() => setBypass(id, mode.bypass)}
        >
          <Check size={14} aria-hidden className={clsx("shrink-0", mode.bypass !== bypass && "invisible")} />
          <span>
            {mode.name}
            <span className="block text-muted text-xs">{mode.text}</span>
          </span>
        </MenuItem>
      ))}
      <p className="px-2 py-1 pl-7.5 text-muted text-xs">{forbidden ?? `${MODIFIER}+T switches`}</p>
    </Menu>
  );
}

export function BypassBanner({ chat: { id, bypass } }: { chat: ChatRecord }): ReactElement | false {
  return (
    effective(useRules(), "bypass", bypass).value && (
      <Banner icon={Zap} action={{ label: "Turn off", run: () => setBypass(id, false) }}>
        <strong className="font-medium text-warning">Bypass is on:</strong> reversible changes apply without asking.
      </Banner>
    )
  );
}
