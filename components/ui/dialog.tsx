import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { IconButton } from "./button";

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** What has the focus or, since a menu closes behind its dialog, the menu's button. */
function findOpener(): HTMLElement | null {
  const menuButtonId = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return menuButtonId ? document.getElementById(menuButtonId) : (document.activeElement as HTMLElement | null);
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps): ReactElement {
  const [opener] = useState(findOpener);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 grid place-items-center bg-scrim p-3">
          <Radix.Content
            aria-describedby={undefined}
            onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
            className="relative flex max-h-[90vh] w-full min-w-0 max-w-lg flex-col gap-3 overflow-y-auto rounded-lg border border-line-strong bg-canvas p-4"
          >
            <Radix.Title className="wrap-anywhere pr-8 font-semibold">{title}</Radix.Title>
            {children}
            <Radix.Close asChild>
              <IconButton icon={X} label="Close" className="absolute top-3 right-3" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
