import { type ReactElement, useState } from "react";
import { Field, Form } from "@/components/setup/form";
import { requestHostAccess } from "@/components/setup/host-access";
import { readServer } from "@/components/setup/typed-values";
import { useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { releaseHosts } from "@/extension/release-hosts";
import { updateSettings } from "@/extension/settings";
import { PerchError } from "@/lib/problem";
import { type McpServer, PHOENIX_SERVER } from "@/shell/types";
import { putNamed } from "./named-list";
import { ServerFields } from "./server-fields";

/** The name is a word of a shell command. */
function readName(typed: string): string {
  const name = typed.trim().toLowerCase().replace(/\s+/g, "-");
  if (name === PHOENIX_SERVER)
    throw new PerchError("invalid", "That is the name of Phoenix's own server. Choose another.");
  if (/^[a-z\d][\w-]{0,39}$/.test(name)) return name;
  throw new PerchError("invalid", "Give it a name of up to 40 letters, digits and hyphens, such as issue-tracker.");
}

export function McpServerDialog({ saved, onClose }: { saved?: McpServer; onClose(): void }): ReactElement {
  const [name, setName] = useState(saved?.name ?? "");
  const [typed, setTyped] = useState({ url: saved?.url ?? "", token: "" });
  const action = useAction();

  const save = async (): Promise<void> => {
    const server = { name: readName(name), ...readServer(typed, saved) };
    await requestHostAccess([server.url]);
    await updateSettings(({ mcpServers }) => {
      // At another address, a tool of the same name is another tool.
      const same = mcpServers.find((other) => other.name === saved?.name && other.url === server.url);
      return { mcpServers: putNamed(mcpServers, { ...server, allowedTools: same?.allowedTools ?? [] }, saved?.name) };
    });
    await releaseHosts(saved?.url);
    onClose();
  };

  return (
    <Dialog title={saved ? `Edit ${saved.name}` : "Add an MCP server"} onClose={onClose}>
      <Form
        action={action}
        onSubmit={save}
        buttons={
          <Button type="submit" variant="primary">
            Save
          </Button>
        }
      >
        <Field label="Name">
          <Input placeholder="issue-tracker" value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
        <ServerFields placeholder="https://example.com/mcp" typed={typed} saved={saved} onChange={setTyped} />
      </Form>
    </Dialog>
  );
}
