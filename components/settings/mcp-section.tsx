import { without } from "es-toolkit";
import { Plus, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { useRules } from "@/components/use-rules";
import { releaseHosts } from "@/extension/release-hosts";
import { type Settings, updateSettings } from "@/extension/settings";
import { whyForbidden } from "@/lib/rules";
import type { McpServer } from "@/shell/types";
import { EditableRow } from "./editable-row";
import { McpServerDialog } from "./mcp-server-dialog";
import { withoutNamed } from "./named-list";
import { Card, Section } from "./section";

function revoke(name: string, tool: string): Promise<void> {
  return updateSettings(({ mcpServers }) => ({
    mcpServers: mcpServers.map((server) =>
      server.name === name ? { ...server, allowedTools: without(server.allowedTools, tool) } : server,
    ),
  }));
}

async function remove({ name, url }: McpServer): Promise<void> {
  await updateSettings(({ mcpServers }) => ({ mcpServers: withoutNamed(mcpServers, name) }));
  await releaseHosts(url);
}

function AllowedTools({ server: { name, allowedTools } }: { server: McpServer }): ReactElement {
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-xs">
      <span className="text-muted">{allowedTools.length > 0 ? "Run without asking:" : "Every call asks first."}</span>
      {allowedTools.map((tool) => (
        <span key={tool} className="wrap-anywhere flex items-center rounded bg-surface pl-2 font-mono">
          {tool}
          <IconButton icon={X} label={`Revoke ${tool}`} onClick={() => revoke(name, tool)} />
        </span>
      ))}
    </div>
  );
}

export function McpSection({ settings }: { settings: Settings }): ReactElement {
  const [editing, setEditing] = useState<{ saved?: McpServer }>();
  const forbidden = whyForbidden(useRules(), "mcpServers");
  return (
    <Section
      title="MCP servers"
      summary={
        forbidden
          ? `Not in use. ${forbidden}`
          : "Your own servers, over streamable HTTP. Perch asks before it calls a tool."
      }
    >
      <Card>
        {settings.mcpServers.map((server) => (
          <div key={server.name} className="flex flex-col gap-1.5">
            <EditableRow
              name={server.name}
              detail={server.url.replace(/\?.*/, "?…")}
              consequence="Perch forgets its address, its token and the tools that you allowed."
              onEdit={() => setEditing({ saved: server })}
              onRemove={() => remove(server)}
            />
            <AllowedTools server={server} />
          </div>
        ))}
        <div>
          <Button disabled={forbidden !== undefined} onClick={() => setEditing({})}>
            <Plus size={14} aria-hidden /> Add a server
          </Button>
        </div>
      </Card>
      {editing && <McpServerDialog saved={editing.saved} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}
