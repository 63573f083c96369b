import { kebabCase } from "es-toolkit";
import { type ReactElement, type ReactNode, useId } from "react";

interface SectionProps {
  title: string;
  summary?: string;
  children: ReactNode;
}

export function Section({ title, summary, children }: SectionProps): ReactElement {
  const headingId = useId();
  return (
    <section id={kebabCase(title)} aria-labelledby={headingId} className="flex scroll-mt-6 flex-col gap-3">
      <div>
        <h2 id={headingId} className="font-semibold text-base">
          {title}
        </h2>
        {summary && <p className="text-muted">{summary}</p>}
      </div>
      {children}
    </section>
  );
}

export function Card({ children }: { children: ReactNode }): ReactElement {
  return <div className="divide-y divide-line rounded-lg border border-line *:px-3 *:py-2.5">{children}</div>;
}

interface RowProps {
  title: ReactNode;
  detail?: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

export function Row({ title, detail, children }: RowProps): ReactElement {
  return (
    <div className="flex items-center justify-between gap-3">
      <div className="wrap-anywhere min-w-0">
        <div className="font-medium">{title}</div>
        {detail && <div className="text-muted text-xs">{detail}</div>}
      </div>
      <div className="flex shrink-0 items-center gap-1">{children}</div>
    </div>
  );
}
