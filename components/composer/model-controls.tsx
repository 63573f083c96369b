import { Globe } from "lucide-react";
import type { ReactElement } from "react";
import { supportsWebSearch } from "@/agent/catalog";
import type { ModelChoice } from "@/agent/models";
import type { ChatRecord } from "@/chat/types";
import { ModelPicker } from "@/components/setup/model-picker";
import { IconButton } from "@/components/ui/button";
import { reportError } from "@/components/ui/toast";
import { useRules } from "@/components/use-rules";
import { useSettings } from "@/components/use-settings";
import { engine } from "@/extension/hub/view-link";
import { saveSettings } from "@/extension/settings";
import { whyForbidden } from "@/lib/rules";

export function ModelControls({ chat }: { chat: ChatRecord }): ReactElement {
  const settings = useSettings();
  const whyNoSearch =
    whyForbidden(useRules(), "webAccess") ??
    (supportsWebSearch(chat.model ?? settings?.model) ? undefined : "This model has no web search");
  const canSearch = whyNoSearch === undefined;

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
        title={whyNoSearch ?? `Web search is ${chat.webSearch ? "on" : "off"}`}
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
