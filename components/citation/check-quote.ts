import { phoenixClientFor } from "@/extension/hub/view-link";

export interface Claim {
  /** Base URL of the chat's Phoenix. */
  phoenix: string;
  spanId: string;
  quote: string;
}

type Checker = (quote: string) => boolean;

const verdicts = new Map<string, Promise<boolean>>();
/** Only while they load: an answer often cites one span twice, and a trace is too large to keep. */
const checkers = new Map<string, Promise<Checker>>();

async function loadChecker({ phoenix, spanId }: Claim): Promise<Checker> {
  const { loadQuoteChecker } = await import("@/phoenix/span-quotes");
  return loadQuoteChecker(phoenixClientFor(phoenix), spanId);
}

async function check(claim: Claim): Promise<boolean> {
  const key = `${claim.phoenix} ${claim.spanId}`;
  const checker = checkers.get(key) ?? loadChecker(claim).finally(() => checkers.delete(key));
  checkers.set(key, checker);
  return (await checker)(claim.quote);
}

/** Whether the span holds the quote. Each is checked once. If Phoenix cannot be read it rejects, and can be asked again. */
export function checkQuote(claim: Claim): Promise<boolean> {
  const key = `${claim.phoenix} ${claim.spanId} ${claim.quote}`;
  const verdict =
    verdicts.get(key) ??
    check(claim).catch((error: unknown) => {
      verdicts.delete(key);
      throw error;
    });
  verdicts.set(key, verdict);
  return verdict;
}
