import { LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";

/** An SVG that turned itself would wake the engine's thread on every frame. Its box is turned by the compositor. */
export function Spinner({ label }: { label: string }): ReactElement {
  return (
    <span
      role="progressbar"
      aria-label={label}
      className="inline-flex size-3.5 shrink-0 motion-safe:animate-[spin_1s_steps(12)_infinite]"
    >
      <LoaderCircle size={14} />
    </span>
  );
}
