import type { PhoenixClient } from "./client";
import { lookUp } from "./trace-lookup";
import { readTarget } from "./traces";
import { buildTranscript, isQuoteInSpan } from "./transcript";

/** Reads a span's trace, for checking quotes against that span. One that does not exist holds none. */
export async function loadQuoteChecker(phoenix: PhoenixClient, id: string): Promise<(quote: string) => boolean> {
  const target = (await lookUp(phoenix, [id], false)).get(id);
  const spanId = target?.span?.spanId;
  if (!target || !spanId) return () => false;
  const recording = await readTarget(phoenix, target, { annotations: false });
  const transcript = buildTranscript(recording);
  return (quote) => isQuoteInSpan(recording, transcript, spanId, quote);
}
