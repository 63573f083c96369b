import type { ReactElement, ReactNode } from "react";

/** The frame of a first-run screen. It fills the panel, and scrolls when the panel is short. */
export function SetupStep({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={title} className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-md flex-col gap-3 p-4">
        <h2 className="font-semibold text-base">{title}</h2>
        {children}
      </div>
    </section>
  );
}
