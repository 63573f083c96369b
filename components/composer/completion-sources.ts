import { useEffect, useState } from "react";
import { CHAT_COMMANDS, matchCommands } from "@/chat/slash-commands";
import { useRules } from "@/components/use-rules";
import { useSettings } from "@/components/use-settings";
import { phoenixClientFor } from "@/extension/hub/view-link";
import { toProblem } from "@/lib/problem";
import type { PageObject } from "@/page/context";
import { findObjects } from "@/phoenix/find-objects";
import type { Skill } from "@/skills/skill";

const SEARCH_DELAY_MS = 100;
const MAX_OBJECTS = 20;

export interface Completion {
  /** What goes into the message, with its `/` or `@`. */
  text: string;
  hint: string;
  mention?: PageObject;
}

export interface Completions {
  options: Completion[];
  /** Why there are none. */
  status?: string;
}

/** Commands, then skills. Nothing is loaded until there is a `query`. */
export function useCommands(query: string | undefined): Completions {
  const teamSkills = useRules().skills;
  const ownSkills = useSettings()?.skills ?? [];
  const [builtIn, setBuiltIn] = useState<readonly Skill[]>([]);
  const isWanted = query !== undefined;
  useEffect(() => {
    if (isWanted) void import("@/skills/built-in").then((module) => setBuiltIn(module.builtInSkills));
  }, [isWanted]);

  if (!isWanted) return { options: [] };
  const matches = matchCommands([...CHAT_COMMANDS, ...teamSkills, ...ownSkills, ...builtIn], query);
  return {
    options: matches.map(({ name, description }) => ({ text: `/${name}`, hint: description })),
  };
}

/** While a search is under way, what the last one found is narrowed to the names that still match. */
export function useObjects(phoenix: string, query: string | undefined): Completions {
  const [found, setFound] = useState<Completions & { query?: string }>({ options: [] });
  useEffect(() => {
    if (query === undefined) return;
    const outdated = new AbortController();
    const timer = setTimeout(async () => {
      const result = await search(phoenix, query, outdated.signal);
      if (!outdated.signal.aborted) setFound({ ...result, query });
    }, SEARCH_DELAY_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [phoenix, query]);

  if (query === undefined) return { options: [] };
  const options = found.options.filter(({ text }) => text.toLowerCase().includes(query.toLowerCase()));
  // After a space, the user may simply have gone on with the sentence.
  if (options.length > 0 || query.includes(" ")) return { options };
  return { options, status: found.query === query ? found.status : "Searching…" };
}

async function search(phoenix: string, query: string, signal: AbortSignal): Promise<Completions> {
  try {
    const objects = await findObjects(phoenixClientFor(phoenix, signal), query);
    const options = objects.slice(0, MAX_OBJECTS).map(({ within, ...mention }) => ({
      text: `@${mention.name}`,
      hint: within ? `${mention.type} on ${within}` : mention.type,
      mention,
    }));
    return { options, status: "No project, dataset, prompt or experiment has that name." };
  } catch (error) {
    return { options: [], status: toProblem(error).message };
  }
}
