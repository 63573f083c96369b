import { useChat } from "@ai-sdk/react";
import clsx from "clsx";
import { CloudOff, History as HistoryIcon, MessageCircleDashed } from "lucide-react";
import { Tabs } from "radix-ui";
import type { ReactElement } from "react";
import { useStore } from "zustand";
import { BypassBanner } from "@/components/changes/approval-mode";
import { ChangesButton, WaitingNotice } from "@/components/changes/changes-button";
import { FilesButton } from "@/components/files/files-button";
import { IconButton } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { openSettings } from "@/components/ui/open-settings";
import type { Settings } from "@/extension/settings";
import { Banner } from "./banner";
import { ChatButtons } from "./chat-buttons";
import { ChatTab } from "./chat-tab";
import { Header } from "./header";
import type { MirroredChat } from "./mirrored-chat";
import { OpenWork } from "./open-work";
import { PageBanner } from "./page-banner";
import { focusInput, showTab, type Tab, useView } from "./view-state";

const History = onDemand(async () => (await import("@/components/history/history")).History);
const Terminal = onDemand(async () => (await import("@/components/terminal/terminal")).Terminal);

const FirstRun = onDemand(async () => (await import("./first-run")).FirstRun);
const ProjectNotesButton = onDemand(
  async () => (await import("@/components/notes/project-notes-button")).ProjectNotesButton,
);

const TAB =
  "-mb-px h-8 cursor-pointer border-transparent border-b-2 text-muted -outline-offset-2 hover:text-ink aria-selected:border-ink aria-selected:text-ink";
const LAYER = "absolute inset-0 flex flex-col";

interface ChatFrameProps {
  chat: MirroredChat;
  settings: Settings;
  onClose?: () => void;
}

export function ChatFrame({ chat, settings, onClose }: ChatFrameProps): ReactElement {
  const { messages } = useChat({ chat });
  const { record, files } = useStore(chat.facts);
  const tab = useView((state) => state.tab);
  const switching = useView((state) => state.switching);
  const page = useView(({ page }) => (page?.state === "phoenix" ? page.context : undefined));
  if (!record) return <Header onClose={onClose} />;

  const project = page?.objects.find(({ type }) => type === "project");
  const isSetUp = settings.consented && (settings.model || settings.server || settings.backend);
  return (
    <>
      <Header title={record.title || "New chat"} onClose={onClose}>
        <ChatButtons record={record} empty={messages.length === 0} />
        <IconButton
          icon={HistoryIcon}
          label="History"
          aria-pressed={tab === "history"}
          onClick={() => (tab === "history" ? focusInput() : showTab("history"))}
        />
      </Header>
      <Tabs.Root asChild value={tab} onValueChange={(value) => showTab(value as Tab)} activationMode="manual">
        <main className="flex min-h-0 flex-1 flex-col">
          <div className="flex shrink-0 items-center gap-0.5 border-line border-b pr-1.5 pl-3">
            <Tabs.List aria-label="View" className="mr-auto flex gap-4">
              <Tabs.Trigger value="chat" className={TAB} onClick={focusInput}>
                Chat
              </Tabs.Trigger>
              <Tabs.Trigger value="terminal" className={TAB}>
                Terminal
              </Tabs.Trigger>
            </Tabs.List>

            {project && (
              <ProjectNotesButton
                phoenix={record.phoenix}
                projectId={project.id}
                projectName={project.name ?? "this project"}
              />
            )}

            <ChangesButton chat={record} />
            <FilesButton chatId={record.id} files={files} />
          </div>
          <PageBanner phoenix={record.phoenix} />
          {record.temporary && tab !== "history" && (
            <Banner icon={MessageCircleDashed}>Temporary chat: nothing is saved.</Banner>
          )}
          {record.traceProblem && (
            <Banner icon={CloudOff} action={{ label: "Settings", run: openSettings }}>
              {record.traceProblem}
            </Banner>
          )}
          <BypassBanner chat={record} />
          <div className="relative min-h-0 flex-1">
            <WaitingNotice chat={record} />
            {/* It keeps its layout while hidden, and with that its scroll position and attachments. */}
            <Tabs.Content
              forceMount
              value="chat"
              tabIndex={-1}
              className={clsx(LAYER, "outline-none", (tab !== "chat" || switching) && "invisible")}
            >
              {isSetUp ? (
                <ChatTab key={record.id} record={record} messages={messages} page={page} settings={settings} />
              ) : (
                <FirstRun phoenix={record.phoenix} consented={settings.consented} />
              )}
            </Tabs.Content>
            <Tabs.Content value="terminal" tabIndex={-1} className={clsx(LAYER, "outline-none")}>
              <Terminal key={record.id} chatId={record.id} phoenix={record.phoenix} page={page}>
                <OpenWork record={record} />
              </Terminal>
            </Tabs.Content>
            {tab === "history" && (
              <section aria-label="History" className={LAYER}>
                <History key={record.phoenix} phoenix={record.phoenix} currentId={record.id} />
              </section>
            )}
          </div>
        </main>
      </Tabs.Root>
    </>
  );
}
