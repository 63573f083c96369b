import { Settings, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { openSettings } from "@/components/ui/open-settings";

interface HeaderProps {
  title?: string;
  onClose?: () => void;
  /** Buttons that act on the chat. */
  children?: ReactNode;
}

export function Header({ title = "Perch", onClose, children }: HeaderProps): ReactElement {
  return (
    <header className="flex h-10 shrink-0 items-center gap-0.5 pr-1.5 pl-3">
      <h1 title={title} className="mr-1 min-w-0 flex-1 truncate font-semibold">
        {title}
      </h1>
      {children}
      <IconButton icon={Settings} label="Settings" onClick={openSettings} />
      {onClose && <IconButton icon={X} label="Close Perch" onClick={onClose} />}
    </header>
  );
}
