import { LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";

/** It turns in steps, so that a long wait does not repaint on every frame. */
export function Spinner({ label }: { label: string }): ReactElement {
  return (
    <LoaderCircle
      size={14}
      role="progressbar"
      aria-label={label}
      className="shrink-0 motion-safe:animate-[spin_1s_steps(12)_infinite]"
    />
  );
}
