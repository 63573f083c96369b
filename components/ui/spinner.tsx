import { LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";

export function Spinner({ label }: { label: string }): ReactElement {
  return <LoaderCircle size={14} role="progressbar" aria-label={label} className="shrink-0 motion-safe:animate-spin" />;
}
