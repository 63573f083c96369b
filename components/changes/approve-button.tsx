import { type MouseEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { useIsCovered } from "./frame-cover";
import { isDeliberate } from "./is-deliberate";

/** Longer than it takes to notice that something has moved, and hold a click back. */
const STEADY_MS = 500;
const POLL_MS = 100;

/** Differs once the button has moved, or come out from under something. Undefined while it is hidden. */
function placeOf(button: HTMLElement | null): string | undefined {
  if (!button?.checkVisibility({ visibilityProperty: true }) || document.hidden || useIsCovered.getState()) return;
  const { x, y, width, height } = button.getBoundingClientRect();
  const isOnTop = document.elementsFromPoint(x + width / 2, y + height / 2)[0] === button;
  return `${Math.round(x)} ${Math.round(y)} ${isOnTop}`;
}

interface ApproveButtonProps {
  label: string;
  onApprove(): void;
}

/** Takes only a click or key that was meant for it: a real one, once it has stood still in plain sight. */
export function ApproveButton({ label, onApprove }: ApproveButtonProps): ReactElement {
  const button = useRef<HTMLButtonElement>(null);
  const [steadyAt, setSteadyAt] = useState<string>();
  useEffect(() => {
    let last: { place?: string; since: number } = { since: 0 };
    const timer = setInterval(() => {
      const place = placeOf(button.current);
      if (place !== last.place) last = { place, since: performance.now() };
      setSteadyAt(performance.now() - last.since >= STEADY_MS - POLL_MS ? place : undefined);
    }, POLL_MS);
    return () => clearInterval(timer);
  }, []);

  function approve(event: MouseEvent): void {
    if (!isDeliberate(event) || steadyAt === undefined || steadyAt !== placeOf(button.current)) return;
    // The button is about to go. The keyboard keeps its place, on the card.
    button.current?.closest("section")?.focus({ preventScroll: true });
    onApprove();
  }

  return (
    <Button
      ref={button}
      variant="primary"
      aria-disabled={steadyAt === undefined}
      onClick={approve}
      className="font-medium transition-opacity aria-disabled:cursor-default aria-disabled:opacity-50!"
    >
      {label}
    </Button>
  );
}

export function CoverNotice(): ReactElement | false {
  return (
    useIsCovered() && (
      <p className="basis-full text-muted text-xs">
        The page covers or fades Perch, so nothing can be approved here. Move Perch clear, or use the side panel.
      </p>
    )
  );
}
