import { uniqBy } from "es-toolkit";
import { type BriefingSection, briefPage } from "@/page/briefing";
import type { PageContext, PageObject } from "@/page/context";
import { PhoenixClient } from "@/phoenix/client";
import type { Skill } from "@/skills/skill";
import { listPageActions } from "./chat-page";
import type { EngineHost } from "./host";
import { sinceSummary } from "./messages";
import type { ChatMessage } from "./types";

/** How long a page that was read ahead may stand in for the live one. */
const READ_AHEAD_MS = 20_000;

export interface BriefingSubject {
  page: PageContext | undefined;
  /** The tab that shows it. */
  tabId?: number;
  mentions?: PageObject[];
  /** Characters that the page's data may take. */
  limit: number;
}

function keyOf({ page, tabId, mentions = [], limit }: BriefingSubject): string {
  return JSON.stringify([page, tabId, mentions, limit]);
}

function clock(): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return `${new Date().toISOString().slice(0, 16)}Z (the user's time zone: ${timeZone})`;
}

/** The `page` tool's results tell of these too, so after one they are told again. */
const READ_BACK_KEYS = ["page", "page_actions", "playground", "evaluator_form"];

function toldIn(history: readonly ChatMessage[]): Map<string, string> {
  const told = new Map<string, string>();
  for (const { metadata, parts } of sinceSummary(history)) {
    for (const { key, text } of metadata?.briefing ?? []) told.set(key, text);
    if (parts.some(({ type }) => type === "tool-page")) for (const key of READ_BACK_KEYS) told.delete(key);
  }
  return told;
}

/** Gathers a chat's context, and keeps from the model what it has been told already. */
export class Briefer {
  #ahead: { key: string; at: number; sections: Promise<BriefingSection[]> } | undefined;

  constructor(
    private readonly phoenix: string,
    private readonly host: EngineHost,
  ) {}

  readAhead(subject: BriefingSubject): void {
    if (this.#readAheadOf(subject, READ_AHEAD_MS / 2)) return;
    const ahead = { key: keyOf(subject), at: Date.now(), sections: this.#readPage(subject) };
    this.#ahead = ahead;
    // Sending reads again, and reports the failure then.
    ahead.sections.catch(() => {
      if (this.#ahead === ahead) this.#ahead = undefined;
    });
  }

  async brief(
    subject: BriefingSubject,
    { skills, changes }: { skills: readonly Skill[]; changes?: Promise<string[]> },
    history: readonly ChatMessage[],
  ): Promise<BriefingSection[]> {
    const readNow = (): Promise<BriefingSection[]> => this.#readPage(subject);
    // What failed an earlier read may have passed.
    const page = this.#readAheadOf(subject, READ_AHEAD_MS)?.catch(readNow) ?? readNow();
    this.#ahead = undefined;
    const [pageSections, notes, untold = []] = await Promise.all([page, this.#readNotes(subject), changes]);
    const sections = [
      { key: "skills", text: skills.map(({ name, description }) => `${name}: ${description}`).join("\n") },
      { key: "project_notes", text: notes },
      { key: "changes_outside_your_results", text: untold.join("\n") },
      ...pageSections,
      { key: "now", text: clock() },
    ];

    const told = toldIn(history);
    return sections
      .map(({ key, text }) => ({ key, text: text || (told.has(key) ? "None." : "") }))
      .filter(({ key, text }) => text !== (told.get(key) ?? ""));
  }

  #readAheadOf(subject: BriefingSubject, maxAgeMs: number): Promise<BriefingSection[]> | undefined {
    const ahead = this.#ahead;
    return ahead?.key === keyOf(subject) && Date.now() - ahead.at < maxAgeMs ? ahead.sections : undefined;
  }

  #objectsOf({ page, mentions = [] }: BriefingSubject): PageObject[] {
    return uniqBy([...(page?.objects ?? []), ...mentions], ({ type, id }) => `${type}:${id}`);
  }

  async #readPage(subject: BriefingSubject): Promise<BriefingSection[]> {
    const { host, phoenix } = this;
    const context = { baseUrl: this.phoenix, view: "none", ...subject.page, objects: this.#objectsOf(subject) };
    const [sections, actions] = await Promise.all([
      briefPage(context, new PhoenixClient(host.phoenix(phoenix)), subject.limit),
      listPageActions(host, { phoenix, tabId: subject.tabId }),
    ]);
    return [...sections, { key: "page_actions", text: actions }];
  }

  async #readNotes(subject: BriefingSubject): Promise<string> {
    const projects = this.#objectsOf(subject).filter(({ type }) => type === "project");
    const notes = projects.map(async ({ id, name }) => {
      const text = (await this.host.projectNotes?.(this.phoenix).read(id))?.trim();
      return text && `The user's notes on project ${name ?? id}:\n${text}`;
    });
    return (await Promise.all(notes)).filter(Boolean).join("\n\n");
  }
}
