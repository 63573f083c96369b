import type { ReactElement } from "react";
import { requestHostAccess } from "@/components/setup/host-access";
import { Outcome, useAction } from "@/components/setup/use-action";
import { releaseHosts } from "@/extension/release-hosts";
import { type Settings, saveSettings } from "@/extension/settings";
import { Card, Section } from "./section";
import { SwitchRow } from "./switch-row";
import { TokenCountField } from "./token-count-field";

const SWITCHES = [
  ["temporaryByDefault", "Start chats as temporary", "A temporary chat and its files are never written to disk."],
  ["subagents", "Sub-agents", "Perch may split a large job among agents that work side by side and only read."],
  ["docsSearch", "Search the Phoenix docs", "Sends the model's search terms to the docs' host, Mintlify."],
] as const;

export function ChatSection({ settings }: { settings: Settings }): ReactElement {
  const action = useAction();
  const saveSwitch = async (key: (typeof SWITCHES)[number][0], checked: boolean): Promise<void> => {
    if (key === "docsSearch" && checked) await requestHostAccess([settings.docsUrl]);
    await saveSettings({ [key]: checked });
    await releaseHosts(settings.docsUrl);
  };
  return (
    <Section title="Chat">
      <Card>
        {SWITCHES.map(([key, title, detail]) => (
          <SwitchRow
            key={key}
            title={title}
            detail={detail}
            feature={key === "temporaryByDefault" ? undefined : key}
            checked={settings[key]}
            onChange={(checked) => action.run(() => saveSwitch(key, checked))}
          />
        ))}
        <Outcome of={action} />
        <TokenCountField
          label="Token budget per turn"
          hint="Past this many tokens in one turn, Perch asks whether to go on."
          value={settings.maxTurnTokens}
          onSave={(maxTurnTokens) => saveSettings({ maxTurnTokens })}
        />
      </Card>
    </Section>
  );
}
