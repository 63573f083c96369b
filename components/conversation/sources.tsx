import { uniqBy } from "es-toolkit";
import { Link } from "lucide-react";
import { type ReactElement, use } from "react";
import type { ChatMessage } from "@/chat/types";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import { count } from "@/lib/words";
import { ChatScope } from "./chat-scope";
import { Fold } from "./fold";

/** The web pages that a step rests on. */
export function Sources({ message }: { message: ChatMessage }): ReactElement | null {
  const { phoenix } = use(ChatScope);
  const cited = message.parts.filter((part) => part.type === "source-url");
  const sources = uniqBy(cited, ({ url }) => url);
  if (sources.length === 0) return null;
  return (
    <Fold id={`${message.id}:sources`} icon={<Link size={14} aria-hidden />} label={count(sources.length, "source")}>
      <ul className="wrap-anywhere flex flex-col gap-1 text-[13px]">
        {sources.map(({ url, title }) => (
          <li key={url}>
            <PhoenixLink phoenix={phoenix} href={url}>
              {title || url}
            </PhoenixLink>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
