import { kebabCase } from "es-toolkit";
import type { ReactElement } from "react";
import { Toast } from "@/components/ui/toast";
import { useSettings } from "@/components/use-settings";
import { BackendSection } from "./backend-section";
import { ChatSection } from "./chat-section";
import { McpSection } from "./mcp-section";
import { ModelSection } from "./model-section";
import { OverlaySection } from "./overlay-section";
import { PolicySection } from "./policy-section";
import { PrivacySection } from "./privacy-section";
import { ProvidersSection } from "./providers-section";
import { SitesSection } from "./sites-section";
import { SkillsSection } from "./skills-section";
import { TeamServerSection } from "./team-server-section";
import { TracingSection } from "./tracing-section";

const SECTIONS = Object.entries({
  Providers: ProvidersSection,
  "Default model": ModelSection,
  "Team server": TeamServerSection,
  Backend: BackendSection,
  Sites: SitesSection,
  Chat: ChatSection,
  ...(!import.meta.env.FIREFOX && { Overlay: OverlaySection }),
  Skills: SkillsSection,
  "MCP servers": McpSection,
  Tracing: TracingSection,
  Policy: PolicySection,
  Privacy: PrivacySection,
});

export function SettingsPage(): ReactElement | null {
  const settings = useSettings();
  if (!settings) return null;
  return (
    <div className="mx-auto grid max-w-4xl grid-cols-1 gap-x-10 gap-y-6 px-4 pt-6 pb-24 md:grid-cols-[10rem_minmax(0,1fr)] md:pt-10">
      <header className="self-start md:sticky md:top-10">
        <h1 className="mb-2 font-semibold text-lg">Perch settings</h1>
        <nav aria-label="Sections" className="-mx-2 flex flex-wrap md:flex-col">
          {SECTIONS.map(([title]) => (
            <a
              key={title}
              href={`#${kebabCase(title)}`}
              className="rounded px-2 py-1 text-muted hover:bg-hover hover:text-ink"
            >
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main className="flex flex-col gap-9">
        {!settings.consented && (
          <p className="rounded-lg border border-warning px-3 py-2">
            Perch contacts no model until you agree under{" "}
            <a href="#privacy" className="text-accent underline">
              Privacy
            </a>
            .
          </p>
        )}
        {SECTIONS.map(([title, Content]) => (
          <Content key={title} settings={settings} />
        ))}
        <Toast />
      </main>
    </div>
  );
}
