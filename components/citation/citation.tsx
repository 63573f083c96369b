import { CircleCheck } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import { type Claim, checkQuote } from "./check-quote";

const DOUBTS = {
  false: { word: "unverified", why: "The quote given for this is not in that span." },
  unknown: { word: "not checked", why: "Phoenix could not be read, so the quote was not checked." },
};

/** A link that opens a span and highlights a quote, which is checked once the link comes into sight. */
export function Citation({ phoenix, spanId, quote, children }: Claim & { children: ReactNode }): ReactElement {
  const element = useRef<HTMLSpanElement>(null);
  const [result, setResult] = useState<{ claim: string; verdict: "true" | keyof typeof DOUBTS }>();
  const claim = `${spanId} ${quote}`;
  useEffect(() => {
    const observer = new IntersectionObserver(async (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      const verdict = await checkQuote({ phoenix, spanId, quote }).then(
        (holds) => `${holds}` as const,
        () => "unknown" as const,
      );
      setResult({ claim, verdict });
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [phoenix, spanId, quote, claim]);

  const verdict = result?.claim === claim ? result.verdict : undefined;
  return (
    <span ref={element}>
      <PhoenixLink phoenix={phoenix} href={`/redirects/spans/${spanId}`} quote={verdict === "true" ? quote : undefined}>
        {children}
      </PhoenixLink>
      {verdict === "true" && (
        <CircleCheck size={12} role="img" aria-label="Quote checked" className="mb-0.5 ml-0.5 inline text-success" />
      )}
      {verdict && verdict !== "true" && (
        <span
          title={DOUBTS[verdict].why}
          className="ml-1 whitespace-nowrap rounded border border-warning/50 px-1 text-[11px] text-warning"
        >
          {DOUBTS[verdict].word}
        </span>
      )}
    </span>
  );
}
