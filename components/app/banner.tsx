import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

interface BannerProps {
  icon: LucideIcon;
  action?: { label: string; run(): void };
  children: ReactNode;
}

/** A line under the tabs about a state that lasts. */
export function Banner({ icon: Icon, action, children }: BannerProps): ReactElement {
  return (
    <div
      role="status"
      className="flex shrink-0 items-center gap-2 border-line border-b bg-surface px-3 py-1.5 text-muted text-xs"
    >
      <Icon size={13} aria-hidden className="shrink-0" />
      <p className="wrap-anywhere min-w-0 flex-1">{children}</p>
      {action && (
        <button
          type="button"
          onClick={action.run}
          className="shrink-0 cursor-pointer font-medium text-accent hover:underline"
        >
          {action.label}
        </button>
      )}
    </div>
  );
}
