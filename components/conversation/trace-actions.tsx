import { ListTree, ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactElement, startTransition, useOptimistic } from "react";
import type { ChatRecord, Rating } from "@/chat/types";
import { IconButton } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { openInPhoenix } from "@/extension/sites/active-page";

const THUMBS = [
  ["up", ThumbsUp, "Good answer"],
  ["down", ThumbsDown, "Bad answer"],
] as const;

interface TraceActionsProps {
  record: ChatRecord;
  messageId: string;
  traceId: string;
}

/** For an answer that was recorded in Phoenix. A second click takes a rating back. */
export function TraceActions({
  record: { id, phoenix, ratings },
  messageId,
  traceId,
}: TraceActionsProps): ReactElement {
  const [shown, show] = useOptimistic<Rating | null>(ratings?.[traceId] ?? null);
  const rate = (rating: Rating | null): void =>
    startTransition(async () => {
      show(rating);
      await engine.rate(id, messageId, rating).catch(reportError);
    });
  return (
    <>
      {THUMBS.map(([rating, icon, label]) => (
        <IconButton
          key={rating}
          icon={icon}
          label={label}
          aria-pressed={shown === rating}
          className="aria-pressed:*:fill-current/25"
          onClick={() => rate(shown === rating ? null : rating)}
        />
      ))}
      <IconButton
        icon={ListTree}
        label="Open this answer's trace"
        onClick={() => openInPhoenix(phoenix, `${phoenix}/redirects/traces/${traceId}`).catch(reportError)}
      />
    </>
  );
}
