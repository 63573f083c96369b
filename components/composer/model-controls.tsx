import { Globe } from "lucide-react";
import type { ReactElement } from "react";
import { supportsWebSearch } from "@/agent/catalog";
import type { ModelChoice } from "@/agent/models";
import type { ChatRecord } from "@/chat/types";
import { ModelPicker } from "@/components/setup/model-picker";
import { IconButton } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { useSettings } from "@/components/use-settings";
import { engine } from "@/extension/hub/view-link";
import { saveSettings } from "@/extension/settings";

export function ModelControls({ chat }: { chat: ChatRecord }): ReactElement {
  const settings = useSettings();
  const canSearch = supportsWebSearch(chat.model ?? settings?.model);

  async function choose(model: ModelChoice): Promise<void> {
    await engine.configure(chat.id, { model });
    // Phoenix records the calls to its models, so one is chosen chat by chat, never by default.
    if (model.provider !== "phoenix") await saveSettings({ model });
  }

  return (
    <>
      <IconButton
        icon={Globe}
        label="Web search"
        title={canSearch ? `Web search is ${chat.webSearch ? "on" : "off"}` : "This model has no web search"}
        aria-pressed={canSearch && chat.webSearch}
        disabled={!canSearch}
        className="aria-pressed:bg-accent/10"
        onClick={() => engine.configure(chat.id, { webSearch: !chat.webSearch }).catch(reportError)}
      />
      <ModelPicker
        phoenix={chat.phoenix}
        value={chat.model}
        temporary={chat.temporary}
        onChange={(model) => choose(model).catch(reportError)}
      />
    </>
  );
}
