import { Check, Copy } from "lucide-react";
import { type ReactElement, useState } from "react";
import { IconButton } from "./button";
import { reportError } from "./toast";

const CONFIRMED_MS = 1500;

/** `copied` holds for a moment after each copy. */
export function useCopy(text: () => string): { copied: boolean; copy(): void } {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMED_MS);
  };
  return { copied, copy: () => void copy().catch(reportError) };
}

export function CopyButton({ label, text }: { label: string; text(): string }): ReactElement {
  const { copied, copy } = useCopy(text);
  return <IconButton icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={copy} />;
}
