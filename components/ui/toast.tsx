import { CircleAlert, X } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";
import { toProblem } from "@/lib/problem";
import { IconButton } from "./button";

const SHOWN_MS = 12_000;

const useToast = create<{ message?: string }>(() => ({}));
let dismissal: ReturnType<typeof setTimeout> | undefined;

function dismiss(): void {
  useToast.setState({ message: undefined });
}

/** Tells the user that a command failed: `engine.stop(chatId).catch(reportError)`. */
export function reportError(error: unknown): void {
  useToast.setState({ message: toProblem(error).message });
  clearTimeout(dismissal);
  dismissal = setTimeout(dismiss, SHOWN_MS);
}

/** Where `reportError` shows. Each page mounts one. */
export function Toast(): ReactElement | null {
  const message = useToast((state) => state.message);
  if (!message) return null;
  return (
    <div
      role="alert"
      className="pointer-events-auto fixed inset-x-3 top-12 z-50 mx-auto flex max-w-lg items-start gap-2 rounded-lg border border-line-strong bg-raised py-1.5 pr-1.5 pl-3 shadow-lg"
    >
      <CircleAlert size={15} aria-hidden className="mt-1.5 shrink-0 text-danger" />
      <p className="wrap-anywhere min-w-0 flex-1 whitespace-pre-line py-1">{message}</p>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}
