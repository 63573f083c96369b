import { Check, Copy } from "lucide-react";
import { type ReactElement, useState } from "react";
import { IconButton } from "./button";
import { reportError } from "./toast";

const CONFIRMED_MS = 1500;

export function CopyButton({ label, text }: { label: string; text(): string }): ReactElement {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMED_MS);
  };
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={() => copy().catch(reportError)}
    />
  );
}
