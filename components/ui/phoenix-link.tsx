import clsx from "clsx";
import type { MouseEvent, ReactElement, ReactNode } from "react";
import { openInPhoenix } from "@/extension/sites/active-page";
import { linkTarget } from "@/lib/link-target";
import { reportError } from "./toast";

interface PhoenixLinkProps {
  /** Base URL of the chat's Phoenix. */
  phoenix: string;
  /** Untrusted: root-relative for a page of that Phoenix, or absolute. */
  href: string;
  /** Text to highlight there. Give only one that has been checked. */
  quote?: string;
  className?: string;
  children: ReactNode;
}

/** Opens a page of Phoenix in place. A link to anywhere else shows its host and opens a new tab. */
export function PhoenixLink({ phoenix, href, quote, className, children }: PhoenixLinkProps): ReactElement {
  const target = linkTarget(phoenix, href);
  if (!target) return <span className={className}>{children}</span>;

  const openInPlace = (event: MouseEvent): void => {
    if (target.kind === "outside" || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    openInPhoenix(phoenix, target.url, quote).catch(reportError);
  };
  return (
    <a
      href={target.url}
      target="_blank"
      rel="noreferrer"
      title={quote ? `“${quote}”` : target.url}
      onClick={openInPlace}
      className={clsx(
        "text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent",
        className,
      )}
    >
      {children}
      {target.kind === "outside" && children !== target.host && children !== target.url && (
        <span className="text-muted text-xs"> ({target.host})</span>
      )}
    </a>
  );
}
