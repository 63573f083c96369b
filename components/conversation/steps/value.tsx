import type { ReactElement } from "react";
import { CodeBlock } from "@/components/conversation/code-block";

/** A tool's input or output, whatever its shape. */
export function Value({ label, value }: { label: string; value: unknown }): ReactElement | null {
  if (value === undefined) return null;
  return <CodeBlock compact label={label} text={typeof value === "string" ? value : JSON.stringify(value, null, 2)} />;
}
