import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

interface PlaceholderProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

/** Fills a space that has nothing to show yet. Squeezed, it drops its icon, then its words. */
export function Placeholder({ icon: Icon, title, text, children }: PlaceholderProps): ReactElement {
  return (
    <div className="flex min-h-0 flex-1 flex-col items-center justify-center-safe gap-1.5 overflow-y-auto px-6 text-center [container-type:size] *:[@container(height<4.5rem)]:hidden">
      <Icon
        size={28}
        strokeWidth={1.5}
        aria-hidden
        className="mb-1.5 shrink-0 text-muted [@container(height<8rem)]:hidden"
      />
      <h2 className="font-semibold text-base">{title}</h2>
      <p className="wrap-anywhere max-w-72 text-balance text-muted">{text}</p>
      {children && <div className="mt-2.5">{children}</div>}
    </div>
  );
}
