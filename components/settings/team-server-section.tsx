import { type ReactElement, useState } from "react";
import { Form } from "@/components/setup/form";
import { requestHostAccess } from "@/components/setup/host-access";
import { readServer, type TypedServer } from "@/components/setup/typed-values";
import { useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { engine } from "@/extension/hub/view-link";
import type { Settings } from "@/extension/settings";
import { PerchError } from "@/lib/problem";
import { Card, Section } from "./section";
import { ServerFields } from "./server-fields";

const KEY_FIELD = {
  label: "Key",
  hint: "Your personal Phoenix API key. If Phoenix has no login, the token that the server printed. Enter it as TOKEN:your-passphrase to keep your chats from others who have it.",
};

export function TeamServerSection({ settings: { server } }: { settings: Settings }): ReactElement {
  const [draft, setDraft] = useState<TypedServer>();
  const [cannotCopy, setCannotCopy] = useState(false);
  const typed = draft ?? { url: server?.url ?? "", token: "" };
  const action = useAction();

  const join = async (): Promise<string> => {
    const address = readServer(typed, server);
    if (server && address.url !== server.url)
      throw new PerchError("invalid", "Disconnect first, so that your chats come along from the server you use now.");
    await requestHostAccess([address.url]);
    await engine.joinServer(address);
    setDraft(undefined);
    setCannotCopy(false);
    return server ? "The server accepted the key." : "Connected. Your chats have been copied to the server.";
  };
  const leave = async (copies: boolean): Promise<string> => {
    await engine.leaveServer(copies).catch((error: unknown) => {
      setCannotCopy(true);
      throw error;
    });
    setDraft(undefined);
    setCannotCopy(false);
    return copies
      ? "Disconnected. Your chats have been copied to this browser."
      : "Disconnected. Your chats stay on the server until you connect again.";
  };

  return (
    <Section
      title="Team server"
      summary="Optional. With a server started by “perch serve”, your team shares provider keys, and your chats follow you to another browser and to the terminal. Connecting copies your chats there, and disconnecting copies them back."
    >
      <Card>
        <Form
          action={action}
          onSubmit={join}
          buttons={
            <>
              <Button type="submit">{server ? "Save key" : "Connect"}</Button>
              {server && <Button onClick={() => action.run(() => leave(true))}>Disconnect</Button>}
              {server && cannotCopy && (
                <Button onClick={() => action.run(() => leave(false))}>Disconnect without copying</Button>
              )}
            </>
          }
        >
          <ServerFields
            placeholder="https://perch.example.com"
            tokenField={KEY_FIELD}
            typed={typed}
            saved={server}
            onChange={setDraft}
          />
        </Form>
      </Card>
    </Section>
  );
}
