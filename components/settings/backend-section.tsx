import { type ReactElement, useState } from "react";
import { Form } from "@/components/setup/form";
import { requestHostAccess } from "@/components/setup/host-access";
import { readServer, type TypedServer } from "@/components/setup/typed-values";
import { useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { engine } from "@/extension/hub/view-link";
import { releaseHosts } from "@/extension/release-hosts";
import { type Settings, saveSettings } from "@/extension/settings";
import { Card, Section } from "./section";
import { ServerFields } from "./server-fields";

export function BackendSection({
  settings: { backend, model, server: teamServer },
}: {
  settings: Settings;
}): ReactElement {
  const [draft, setDraft] = useState<TypedServer>();
  const typed = draft ?? { url: backend?.url ?? "", token: "" };
  const action = useAction();

  const save = async (): Promise<string> => {
    const server = readServer(typed, backend);
    await requestHostAccess([server.url]);
    await saveSettings({ backend: server });
    await releaseHosts(backend?.url);
    setDraft(undefined);
    return `Chats now go to ${server.url}.`;
  };
  const remove = async (): Promise<string> => {
    await saveSettings({ backend: undefined });
    await releaseHosts(backend?.url);
    setDraft(undefined);
    return "Chats now go straight to your providers.";
  };
  const test = (): Promise<string> => engine.testModel(model).then(() => "The backend answered.");

  return (
    <Section
      title="Backend"
      summary={
        teamServer
          ? "Not in use while a team server is connected."
          : "Optional. Send chats to a server that speaks the AI SDK's data stream protocol, in place of your providers."
      }
    >
      <Card>
        <Form
          action={action}
          onSubmit={save}
          buttons={
            <>
              <Button type="submit">Save</Button>
              {backend && !draft && !teamServer && <Button onClick={() => action.run(test)}>Test</Button>}
              {backend && <Button onClick={() => action.run(remove)}>Stop using it</Button>}
            </>
          }
        >
          <ServerFields
            placeholder="https://agent.example.com/chat"
            typed={typed}
            saved={backend}
            onChange={setDraft}
          />
        </Form>
      </Card>
    </Section>
  );
}
