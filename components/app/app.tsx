import type { ReactElement } from "react";
import { Toast } from "@/components/ui/toast";
import { useSettings } from "@/components/use-settings";
import { ChatFrame } from "./chat-frame";
import { Header } from "./header";
import { NoChat } from "./no-chat";
import { Off, useOff } from "./off";
import { useView } from "./view-state";

export function App({ onClose }: { onClose?: () => void }): ReactElement {
  const chat = useView((state) => state.chat);
  const settings = useSettings();
  const off = useOff(settings);
  return (
    <div className="flex h-dvh flex-col overflow-hidden">
      {chat && settings && !off ? (
        <ChatFrame chat={chat} settings={settings} onClose={onClose} />
      ) : (
        <>
          <Header onClose={onClose} />
          {off ? <Off {...off} /> : <NoChat />}
        </>
      )}
      <Toast />
    </div>
  );
}
